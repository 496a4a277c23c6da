using System.Globalization;
using static Layersim.Tests.Assert;

namespace Layersim.Tests;

/// <summary>Plays what <c>fixtures cases</c> prints, and checks each way to read the sets.</summary>
internal static class Cases
{
    public static void Play(string file)
    {
        World world = null!;
        int cases = 0, lists = 0;
        foreach (string line in File.ReadLines(file))
        {
            string[] words = line.Split(' ');
            ulong Id(int n = 1) => Number(words[n]);
            Position At(int n) => new((int)Id(n), (int)Id(n + 1), (int)Id(n + 2));
            void Expect(Ids single, IEnumerable<Ids> bulk)
            {
                ulong[] wanted = [.. words[2..].Select(Number)];
                That(single.Are(wanted) && bulk.SingleOrDefault().Are(wanted), $"{line}, in case {cases}");
                lists++;
            }
            IEnumerable<Change> Own() => world.Changes().Where(it => it.Watcher == Id());

            switch (words[0])
            {
                case "case":
                    world?.Dispose();
                    using (var map = Map.Load(line["case ".Length..]))
                    {
                        world = new World(map, shared: cases++ % 2 == 1);
                    }
                    break;
                case "door": world.Map.SetDoor(At(1), Id(4) == 1); break;
                case "remove": world.Remove(Id()); break;
                case "insert": world.Insert(Id(), At(2), Parse(words[5..])); break;
                case "set": world.Set(Id(), Parse(words[2..])); break;
                case "move": world.Move(Id(), At(2)); break;
                case "pin": world.Pin(Id(), Id(2), Enum.Parse<Pin>(words[3], ignoreCase: true)); break;
                case "update": world.Update(); break;
                case "entered": Expect(world.Entered(Id()), Own().Select(it => it.Entered)); break;
                case "left": Expect(world.Left(Id()), Own().Select(it => it.Left)); break;
                case "watchers": Expect(world.Watchers(Id()), [world.Watchers(Id())]); break;
                case "sees":
                    Expect(world.Sees(Id()), world.Sets().Where(it => it.Watcher == Id()).Select(it => it.Sees));
                    break;
                default: throw new InvalidDataException(line);
            }
        }
        That(lists > 0);
        world.Dispose();
        Console.WriteLine($"{cases} cases, {lists} lists");
    }

    /// <summary>From the engine's names and whole numbers, by turns.</summary>
    public static Settings Parse(string[] words)
    {
        object settings = default(Settings);
        foreach (string[] pair in words.Chunk(2))
        {
            string name = CultureInfo.InvariantCulture.TextInfo.ToTitleCase(pair[0].Replace('_', ' ')).Replace(" ", "");
            var property = typeof(Settings).GetProperty(name) ?? throw new MissingMemberException("Settings", name);
            var type = Nullable.GetUnderlyingType(property.PropertyType) ?? property.PropertyType;
            ulong value = Number(pair[1]);
            property.SetValue(
                settings,
                type == typeof(double) ? value / 100.0 : Convert.ChangeType(value, type, CultureInfo.InvariantCulture));
        }
        return (Settings)settings;
    }

    private static ulong Number(string digits) => ulong.Parse(digits, CultureInfo.InvariantCulture);
}
