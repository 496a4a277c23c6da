using System.Numerics;
using System.Runtime.InteropServices;

namespace Layersim;

/// <summary>
/// Entities on a map, and who sees whom. Changes take effect together at the next
/// <see cref="Update"/>. Any thread can use a world, and calls on one world wait for each other.
/// </summary>
public sealed unsafe partial class World : IDisposable
{
    private readonly Column<double> _coordinates = new();

    /// <summary>Starts with no entities.</summary>
    /// <param name="map">The world takes a copy.</param>
    /// <param name="pool">Null is the process's default, with a thread for each core.</param>
    /// <param name="shared">Shared worlds of one map use the same view masks, as instances should.</param>
    /// <param name="cacheBudget">The most bytes of view masks to keep.</param>
    /// <param name="pairLimit">The most entries in all sets together.</param>
    public World(Map map, Pool? pool = null, bool shared = false, long? cacheBudget = null, long? pairLimit = null)
    {
        var memory = stackalloc layersim_setting[NamedValues.Room];
        var named = new NamedValues(memory);
        named.Add("shared"u8, shared);
        named.Add("cache_budget"u8, cacheBudget);
        named.Add("pair_limit"u8, pairLimit);
        using var from = (map ?? throw new ArgumentNullException(nameof(map))).Handle.Use();
        layersim_world* world;
        if (pool is null)
        {
            Check(layersim_world_new(from.Map, null, named.Items, named.Count, &world));
        }
        else
        {
            using var threads = pool.Handle.Use();
            Check(layersim_world_new(from.Map, threads.Pool, named.Items, named.Count, &world));
        }
        Handle = new Handle(world, nameof(World), static it => layersim_world_free((layersim_world*)it));
        Map = new Map(Handle);
        (_changes, _sets, _lists) = (new(_updates), new(_updates), new(_updates));
    }

    /// <summary>The version of the native library.</summary>
    public static string Version => FromUtf8(layersim_version());

    /// <summary>The world's own map, to edit and to ask.</summary>
    public Map Map { get; }

    /// <summary>The number of living entities.</summary>
    public int Count
    {
        get
        {
            using var self = Handle.Use();
            nuint count;
            Check(layersim_count(self.World, &count));
            return (int)count;
        }
    }

    internal Handle Handle { get; }

    /// <summary>Adds an entity under an id of your choice.</summary>
    public void Insert(ulong id, Position at, in Settings settings = default)
    {
        using var self = Handle.Use();
        var memory = stackalloc layersim_setting[NamedValues.Room];
        var named = new NamedValues(memory);
        settings.Write(ref named);
        Check(layersim_insert(self.World, id, at.Raw, named.Items, named.Count));
    }

    /// <summary>Replaces an entity's range and policies.</summary>
    public void Set(ulong id, in Settings settings)
    {
        using var self = Handle.Use();
        var memory = stackalloc layersim_setting[NamedValues.Room];
        var named = new NamedValues(memory);
        settings.Write(ref named);
        Check(layersim_set(self.World, id, named.Items, named.Count));
    }

    /// <summary>An entity's range and policies. A nullable one that has its default is null.</summary>
    public Settings GetSettings(ulong id)
    {
        using var self = Handle.Use();
        var memory = stackalloc layersim_setting[NamedValues.Room];
        var named = new NamedValues(memory);
        Check(layersim_settings(self.World, id, named.Items, NamedValues.Room, &named.Count));
        return Settings.Read(named);
    }

    /// <summary>Sets or clears the exception for one watcher and one target.</summary>
    public void Pin(ulong watcher, ulong target, Pin pin)
    {
        using var self = Handle.Use();
        Check(layersim_pin(self.World, watcher, target, (uint)pin));
    }

    /// <summary>Removes an entity. Its id is free at once.</summary>
    public void Remove(ulong id)
    {
        using var self = Handle.Use();
        Check(layersim_remove(self.World, id));
    }

    /// <summary>Where an entity stands, moves since the last update included.</summary>
    public Position GetPosition(ulong id)
    {
        using var self = Handle.Use();
        layersim_pos at;
        Check(layersim_position(self.World, id, &at));
        return Position.From(at);
    }

    /// <summary>Puts an entity in a cell, however far away that is.</summary>
    public void Move(ulong id, Position to)
    {
        using var self = Handle.Use();
        Check(layersim_move(self.World, id, to.Raw));
    }

    /// <summary>Moves many, or none if any is refused. It is fastest with the ids of the call before.</summary>
    public void Move(ReadOnlySpan<ulong> ids, ReadOnlySpan<Position> to)
    {
        using var self = Handle.Use();
        fixed (ulong* who = ids)
        fixed (Position* cells = to)
        {
            Check(layersim_move_many(self.World, who, (layersim_pos*)cells, SameLength(ids, to)));
        }
    }

    /// <summary>Walks an entity towards a point, up and down ramps.</summary>
    public void Move(ulong id, Vector2 to) => Move(new ReadOnlySpan<ulong>(&id, 1), new ReadOnlySpan<Vector2>(&to, 1));

    /// <summary>Walks many towards their points, or none if any is refused.</summary>
    public void Move(ReadOnlySpan<ulong> ids, ReadOnlySpan<Vector2> to)
    {
        using var self = Handle.Use();
        fixed (ulong* who = ids)
        fixed (double* points = Widen(MemoryMarshal.Cast<Vector2, float>(to)))
        {
            Check(layersim_move_to_points(self.World, who, points, SameLength(ids, to)));
        }
    }

    /// <summary>Puts an entity on the floor under a point, on a map from a mesh or a heightmap.</summary>
    public void Move(ulong id, Vector3 to) => Move(new ReadOnlySpan<ulong>(&id, 1), new ReadOnlySpan<Vector3>(&to, 1));

    /// <summary>Puts many on the floors under their points, or none if any is refused.</summary>
    public void Move(ReadOnlySpan<ulong> ids, ReadOnlySpan<Vector3> to)
    {
        using var self = Handle.Use();
        fixed (ulong* who = ids)
        fixed (double* points = Widen(MemoryMarshal.Cast<Vector3, float>(to)))
        {
            Check(layersim_move_to_points_3d(self.World, who, points, SameLength(ids, to)));
        }
    }

    /// <summary>Puts the map's north-west corner at a point. Until then it is at 0, and a cell is 1 wide.</summary>
    public void SetTransform(double x, double y, double cellSize, bool yNorth = false)
    {
        using var self = Handle.Use();
        Check(layersim_set_transform(self.World, x, y, cellSize, yNorth));
    }

    /// <summary>The walkable cell at or beside a point whose layer is known, as for a spawn.</summary>
    public Position Locate(Vector2 point, int layer)
    {
        using var self = Handle.Use();
        layersim_pos at;
        Check(layersim_locate(self.World, point.X, point.Y, layer, &at));
        return Position.From(at);
    }

    /// <summary>The walkable cell under a point, on a map from a mesh or a heightmap.</summary>
    public Position Locate(Vector3 point)
    {
        using var self = Handle.Use();
        layersim_pos at;
        Check(layersim_locate_3d(self.World, point.X, point.Y, point.Z, &at));
        return Position.From(at);
    }

    /// <summary>A shortest route, or null if there is none.</summary>
    public Route? FindRoute(Position from, Position to)
    {
        using var lease = Handle.Use();
        double length;
        var cells = Collect<IntPtr, Position>(lease, (IntPtr)(&length), (self, found, buffer, capacity, count) =>
            layersim_route(self.World, from.Raw, to.Raw, (layersim_pos*)buffer, capacity, count, (double*)found));
        return cells.Length == 0 ? null : new Route(cells, length);
    }

    /// <summary>Ends any recording, and frees the world.</summary>
    public void Dispose() => Handle.Free();

    private static nuint SameLength<T>(ReadOnlySpan<ulong> ids, ReadOnlySpan<T> to) => ids.Length == to.Length
        ? (nuint)ids.Length
        : throw new ArgumentException($"there are {ids.Length} ids, but {to.Length} places", nameof(to));

    private Span<double> Widen(ReadOnlySpan<float> coordinates)
    {
        _coordinates.Count = 0;
        Span<double> wide = _coordinates.Extend((nuint)coordinates.Length);
        for (int n = 0; n < wide.Length; n++)
        {
            wide[n] = coordinates[n];
        }
        return wide;
    }
}
