using Layersim;

using var map = Map.Open(64, 64);
map.Fill(new Position(3, 0), 1, 4, Cell.Wall);
using var world = new World(map);
world.Insert(1, new Position(0, 0), new Settings { Range = 16, Team = 1 });
world.Insert(2, new Position(6, 0));

foreach (int y in new[] { 12, 0 })
{
    world.Move(2, new Position(6, y));
    world.Update();
    foreach (var (watcher, entered, left) in world.Changes())
    {
        foreach (ulong id in left) Console.WriteLine($"{watcher} loses {id}");
        foreach (ulong id in entered) Console.WriteLine($"{watcher} sees {id}");
    }
}
Console.WriteLine(world.Why(1, 2).Text);
