using System.Diagnostics;

namespace Layersim.Tests;

/// <summary>The benchmark. It plays what <c>fixtures city</c> wrote, and prints as <c>fixtures time</c> does.</summary>
internal static class City
{
    public static void Time(string folder)
    {
        using var file = new BinaryReader(File.OpenRead(Path.Join(folder, "city.moves")));
        int entities = file.ReadInt32(), ticks = file.ReadInt32(), untimed = file.ReadInt32(), range = file.ReadInt32();
        var cells = new Position[entities * ticks];
        for (int n = 0; n < cells.Length; n++)
        {
            cells[n] = new(file.ReadUInt16(), file.ReadUInt16(), file.ReadUInt16());
        }

        using var map = Map.Load(Path.Join(folder, "city.lsm"));
        using var pool = new Pool(1);
        using var world = new World(map, pool);
        ulong[] ids = [.. Enumerable.Range(1, entities).Select(id => (ulong)id)];
        Array.ForEach(ids, id => world.Insert(id, cells[id - 1], new Settings(range)));
        ulong sum = 0;
        var clock = new Stopwatch();
        for (int tick = 0; tick < ticks; tick++)
        {
            if (tick == untimed)
            {
                sum = 0;
                clock.Start();
            }
            world.Move(ids, cells.AsSpan(tick * entities, entities));
            world.Update();
            sum += SumOfChanges(world);
        }
        double milliseconds = clock.Elapsed.TotalMilliseconds / (ticks - untimed);
        Console.WriteLine(FormattableString.Invariant($"{milliseconds:F3} {sum}"));
    }

    private static ulong SumOfChanges(World world)
    {
        ulong sum = 0;
        foreach (var change in world.Changes())
        {
            foreach (ulong id in change.Entered.Span)
            {
                sum += id;
            }
            foreach (ulong id in change.Left.Span)
            {
                sum += id;
            }
        }
        return sum;
    }
}
