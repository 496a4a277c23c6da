using System.Numerics;
using System.Runtime.InteropServices;
using static Layersim.Tests.Assert;

namespace Layersim.Tests;

/// <summary>What the cases leave out, and misuse.</summary>
internal static class Calls
{
    public static void Run(string mesh)
    {
        That(World.Version == typeof(World).Assembly.GetName().Version!.ToString(3));
        EverySettingOfTheEngineGoesThereAndBack();
        CellsAndChannels();
        ABuiltMapIsSavedRoutedAndWalked();
        FilesGivePlacesWarningsAndPoints(mesh);
        SendsArePlannedAndTicksRecorded();
        ATickAllocatesNothing();
        StaleResultsAndDisposedObjectsThrow();
        BadArgumentsThrowAndChangeNothing();
        DisposingWaitsForAnotherThread();
    }

    /// <summary>1 and 2 see each other across open ground.</summary>
    private static World Pair(long? pairLimit = null)
    {
        using var map = Map.Open(16, 16);
        using var pool = new Pool(1);
        var world = new World(map, pool, pairLimit: pairLimit);
        world.Insert(1, new(0, 0), new Settings(8));
        world.Insert(2, new(4, 0), new Settings(8));
        world.Update();
        return world;
    }

    [DllImport("layersim")]
    private static extern IntPtr layersim_setting_name(nuint index);

    private static void EverySettingOfTheEngineGoesThereAndBack()
    {
        using var world = Pair();
        nuint count = 0;
        while (Marshal.PtrToStringUTF8(layersim_setting_name(count)) is { } name)
        {
            var settings = Cases.Parse([name, "3"]);
            world.Set(1, settings);
            That(settings != default && world.GetSettings(1) == settings, name);
            count++;
        }
        That((int)count == typeof(Settings).GetProperties().Length);
    }

    private static void CellsAndChannels()
    {
        using var map = Map.Open(9, 1);
        Position west = new(0, 0), middle = new(4, 0), east = new(8, 0);
        var smell = map.AddChannel("smell");
        map.SetCell(middle, Cell.Water.Passing(smell).Blocking(map.GetChannel("smell")));
        That(map.Line(west, east).IsClear && map.Line(west, east, smell) == new Line(false, middle));
        map.SetCell(middle, Cell.ClosedDoor.Passing(smell));
        var door = map.GetCell(middle);
        That(door is { IsDoor: true, IsWalkable: false, IsVoid: false });
        That(door.Blocks(Channel.Sound) && !door.Blocks(smell) && map.VisibleCells(west, 8).Length == 5);
        map.SetCrossLayer(Channel.Sight, CrossLayer.Ray);
        map.SetHeights(middle, height: 10);
        That(map.Line(west, east) == new Line(true, null));
        map.SetRules(eye: 5);
        That(!map.Line(west, east).IsClear);
    }

    private static void ABuiltMapIsSavedRoutedAndWalked()
    {
        using var built = Map.Empty(400, 1);
        built.Fill(new(0, 0), 4, 1, Cell.Floor);
        built.Fill(new(4, 0, 2), 396, 1, Cell.Floor);
        built.AddRamp(new(3, 0), new(4, 0, 2), oneWay: true);
        using var map = Map.FromBytes(built.ToBytes());
        That(map is { Width: 400, Height: 1, TopLayer: 2 });

        using var world = new World(map);
        Position low = new(0, 0), high = new(399, 0, 2);
        That(world.FindRoute(low, high) is { Length: 399, Cells.Count: 400 } && world.FindRoute(high, low) is null);
        world.SetTransform(100, 50, 2, yNorth: true);
        world.Insert(7, world.Locate(new Vector2(103, 49), 1));
        world.Move(7, new Vector2(111, 49));
        That(world.GetPosition(7) == new Position(5, 0, 2));
        world.Map.AddPortal(high, new(1, 0));
        That(world.FindRoute(high, low)!.Cells.SequenceEqual([high, new(1, 0), low]));
        world.Map.SetLink(new(1, 0), Direction.West, 0);
        That(world.FindRoute(high, low) is null);
    }

    private static void FilesGivePlacesWarningsAndPoints(string mesh)
    {
        using var named = Map.Parse("[map]\nsize = [4, 4]\nplaces = { 'café' = [2, 3] }");
        That(named.GetPlace("café") == new Position(2, 3) && named.GetWarnings().Length == 0);
        using var indented = Map.Parse("[[map.layers]]\nrows = '''\n  ..\n  ..\n'''");
        That(indented.GetWarnings().Length > 0);

        using var map = Map.Load(mesh);
        using var world = new World(map);
        world.Insert(1, new(0, 0));
        world.Move(1, new Vector3(1, 0, 1));
        That(world.GetPosition(1) == world.Locate(new Vector3(1, 0, 1)) && world.GetPosition(1).X > 0);
    }

    private static void SendsArePlannedAndTicksRecorded()
    {
        using var world = Pair();
        That(world.Inserted().Are(1, 2) && world.Within(new(5, 0), 2).Are(2) && world.Why(1, 2).Sees);
        var planner = new Planner(world, enter: 30, update: 10, leave: 4, packet: 5);
        planner.AddClient(1, 100, reported: true);
        var lost = planner.Plan()[0];
        planner.Report(1, lost.Number, delivered: false);
        planner.SetCosts(2, 50, 20);
        var packet = planner.Plan().Single();
        That(packet is { Client: 1, Bytes: 55 } && packet.Enters.Are(2));
        Throws<InvalidOperationException>(() => lost.Enters.ToArray(), "last plan");
        planner.Report(1, packet.Number, delivered: true);
        planner.Mark(2);
        That(planner.Plan()[0].Updates.Are(2) && planner.Unanswered().Are());

        using var recorder = new Recorder(world, "calls.lsr", lossless: true);
        recorder.Record(5);
        world.Remove(2);
        world.Update();
        recorder.Record(6);
        That(recorder.Finish() == new FileInfo("calls.lsr").Length);
        Throws<ObjectDisposedException>(() => recorder.Record(7), "Recorder");
        Throws<IOException>(() => _ = new Recorder(world, "no/such/folder.lsr"), "cannot write");
        That(world.Removed().Are(2) && world.Totals() == new Totals(0, 0, 1));

        planner.SetBudget(1, 0);
        That(planner.Plan().Count == 0);
        planner.SetBudget(1, 100);
        packet = planner.Plan()[0];
        That(packet.Leaves.Are(2) && packet.Removed.Are(2));
        planner.RemoveClient(1);
        Throws<KeyNotFoundException>(() => planner.RemoveClient(1), "no client");
    }

    private static void ATickAllocatesNothing()
    {
        using var map = Map.Open(64, 64);
        using var world = new World(map);
        var planner = new Planner(world, 10, 10, 10);
        using var recorder = new Recorder(world, "ticks.lsr");
        ulong[] ids = [.. Enumerable.Range(0, 200).Select(it => (ulong)it)];
        var cells = new Position[ids.Length];
        Array.ForEach(ids, id => world.Insert(id, new(0, 0), new Settings(20)));
        Array.ForEach(ids, id => planner.AddClient(id, 100));

        long allocated = 0;
        for (int tick = 0; tick < 20; tick++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread(), changed = 0, seen = 0, watching = 0, sent = 0;
            for (int n = 0; n < cells.Length; n++)
            {
                cells[n] = new(n * (tick % 2 + 1) % 64, n % 61);
            }
            world.Move(ids, cells);
            world.Move(0, new Vector2(tick % 2, 0));
            world.Remove(1);
            world.Insert(1, cells[1], world.GetSettings(0) with { Prominence = 2 });
            world.Update();
            recorder.Record((ulong)tick);
            foreach (var change in world.Changes())
            {
                changed += change.Entered.Span.Length + change.Left.Count;
            }
            foreach (var set in world.Sets())
            {
                seen += set.Sees.Count;
                watching += world.Watchers(set.Watcher).Count;
            }
            planner.Mark(world.Moved());
            foreach (var packet in planner.Plan())
            {
                sent += packet.Bytes;
            }
            bool reaches = world.Within(cells[5], 3).Count > 0 && world.Map.Line(cells[0], cells[1]).IsClear;
            allocated += tick < 10 ? 0 : GC.GetAllocatedBytesForCurrentThread() - before;

            var totals = world.Totals();
            That(changed == totals.Enters + totals.Leaves && changed > 5000 && sent > 0 && reaches);
            That(seen == totals.Pairs && watching == seen);
            That(world.Changes().All(it => it.Left.Span.SequenceEqual(world.Left(it.Watcher))));
        }
        That(allocated == 0, $"{allocated} bytes were allocated");
    }

    private static void StaleResultsAndDisposedObjectsThrow()
    {
        var world = Pair();
        var (changes, sees, map) = (world.Changes(), world.Sees(1), world.Map);
        var change = changes[0];
        var walk = sees.GetEnumerator();
        world.Remove(2);
        That(sees.Are(2) && world.Sees(2).Are(1));
        Throws<ArgumentOutOfRangeException>(() => _ = changes[2], "index");
        world.Update();
        Throws<InvalidOperationException>(() => _ = changes[0], "last update");
        Throws<InvalidOperationException>(() => _ = change.Entered[0], "last update");
        Throws<InvalidOperationException>(() => walk.MoveNext(), "last update");

        map.Dispose();
        That(map.Width == 16);
        var left = world.Left(1);
        world.Dispose();
        world.Dispose();
        That(left.Are(2) && default(Ids).Are() && default(Rows<Change>).Count == 0);
        Throws<ObjectDisposedException>(world.Update, "World");
        Throws<ObjectDisposedException>(() => map.SetDoor(new(0, 0), true), "World");
        var gone = Map.Open(1, 1);
        gone.Dispose();
        Throws<ObjectDisposedException>(() => _ = new World(gone), "Map");
    }

    private static void BadArgumentsThrowAndChangeNothing()
    {
        using var world = Pair(pairLimit: 2);
        Throws<ArgumentNullException>(() => Map.Load(null!), "path");
        Throws<ArgumentNullException>(() => _ = new World(null!), "map");
        Throws<ArgumentException>(() => Map.Load("a\0b"), "NUL");
        Throws<InvalidDataException>(() => Map.Load("absent.toml"), "absent.toml");
        Throws<InvalidDataException>(() => Map.FromBytes([]), "saved map");
        Throws<KeyNotFoundException>(() => world.Sees(9), "id 9");
        Throws<ArgumentException>(() => world.Insert(1, new(0, 0)), "id 1");
        Throws<ArgumentException>(() => world.Insert(3, default), "layer 0");
        Throws<ArgumentException>(() => world.Set(1, new Settings(256)), "256");
        Throws<ArgumentOutOfRangeException>(() => world.Set(1, new Settings(-1)), "range");
        Throws<ArgumentOutOfRangeException>(() => world.Set(1, new() { Prominence = double.NaN }), "prominence");
        Throws<ArgumentException>(() => world.Move([1, 2], [new Position(1, 1)]), "2 ids");
        Throws<ArgumentException>(() => world.Move([1, 2], [Vector2.One, new(float.NaN, 0)]), "finite");
        Throws<ArgumentException>(() => world.Pin(1, 2, (Pin)9), "no pin");
        Throws<ArgumentException>(() => world.Within(new(0, 0), 1, (Channel)(-1)), "no channel");
        Throws<InvalidOperationException>(() => world.Map.Fill(new(0, 0), 1, 1, Cell.Wall), "made from");
        That(world.Count == 2 && world.GetPosition(1) == new Position(0, 0));

        var sees = world.Sees(1);
        world.Insert(3, new(1, 0), new Settings(8));
        Throws<LimitException>(world.Update, "limit of 2 pairs");
        That(sees.Are(2));
    }

    private static void DisposingWaitsForAnotherThread()
    {
        var world = Pair();
        using var started = new ManualResetEventSlim();
        var ticking = Task.Run(() => Throws<ObjectDisposedException>(
            () =>
            {
                while (true)
                {
                    world.Update();
                    started.Set();
                }
            },
            "World"));
        started.Wait();
        world.Dispose();
        ticking.Wait();
    }
}
