namespace Layersim;

/// <summary>
/// A grid of cells in layers. A <see cref="World"/> has a copy of its own, which refuses the calls
/// that say "not for a world's map".
/// </summary>
public sealed unsafe class Map : IDisposable
{
    private readonly bool _isOwner;

    internal Map(Handle world) => Handle = world;

    private Map(layersim_map* map)
    {
        Handle = new Handle(map, nameof(Map), static it => layersim_map_free((layersim_map*)it));
        _isOwner = true;
    }

    /// <summary>The number of columns.</summary>
    public int Width => Size().x;

    /// <summary>The number of rows.</summary>
    public int Height => Size().y;

    /// <summary>The highest layer that has had a cell.</summary>
    public int TopLayer => Size().layer;

    internal Handle Handle { get; }

    /// <summary>A map that is void everywhere. Each side is from 1 to 16,384.</summary>
    public static Map Empty(int width, int height)
    {
        layersim_map* map;
        Check(layersim_map_new(width, height, &map));
        return new Map(map);
    }

    /// <summary>A map with open ground on layer 1.</summary>
    public static Map Open(int width, int height)
    {
        layersim_map* map;
        Check(layersim_map_open(width, height, &map));
        return new Map(map);
    }

    /// <summary>Reads any map file that the <c>layersim</c> program does, meshes and saved maps too.</summary>
    public static Map Load(string path)
    {
        layersim_map* map;
        fixed (byte* text = ToUtf8(path, nameof(path)))
        {
            Check(layersim_map_load(text, &map));
        }
        return new Map(map);
    }

    /// <summary>Builds the map in the text of a TOML map. Paths in it start from the current folder.</summary>
    public static Map Parse(string toml)
    {
        layersim_map* map;
        fixed (byte* text = ToUtf8(toml, nameof(toml)))
        {
            Check(layersim_map_parse(text, &map));
        }
        return new Map(map);
    }

    /// <summary>The map in the bytes of a saved map.</summary>
    public static Map FromBytes(ReadOnlySpan<byte> bytes)
    {
        layersim_map* map;
        fixed (byte* start = bytes)
        {
            Check(layersim_map_from_bytes(start, (nuint)bytes.Length, &map));
        }
        return new Map(map);
    }

    /// <summary>The bytes of a saved map.</summary>
    public byte[] ToBytes()
    {
        using var lease = Handle.Use();
        return Collect<int, byte>(lease, 0, static (self, _, buffer, capacity, count) =>
            layersim_map_to_bytes(self.Map, buffer, capacity, count));
    }

    /// <summary>What its file had that is probably a mistake, a line each. Not for a world's map.</summary>
    public string GetWarnings()
    {
        using var lease = Handle.Use();
        return FromUtf8(Collect<int, byte>(lease, 0, static (self, _, buffer, capacity, count) =>
            layersim_map_warnings(self.Map, buffer, capacity, count)));
    }

    /// <summary>The cell of a place that its file names. Not for a world's map.</summary>
    public Position GetPlace(string name)
    {
        using var self = Handle.Use();
        layersim_pos at;
        fixed (byte* text = ToUtf8(name, nameof(name)))
        {
            Check(layersim_map_place(self.Map, text, &at));
        }
        return Position.From(at);
    }

    /// <summary>Sets the rectangle whose north-west corner is given. Not for a world's map.</summary>
    public void Fill(Position at, int width, int height, Cell cell)
    {
        using var self = Handle.Use();
        Check(layersim_map_fill(self.Map, at.Raw, width, height, cell.Bits));
    }

    /// <summary>Changes whether routes take diagonals, and two heights. Not for a world's map.</summary>
    public void SetRules(bool? diagonal = null, int? storey = null, int? eye = null)
    {
        using var self = Handle.Use();
        var memory = stackalloc layersim_setting[NamedValues.Room];
        var named = new NamedValues(memory);
        named.Add("diagonal"u8, diagonal);
        named.Add("storey"u8, storey);
        named.Add("eye"u8, eye);
        Check(layersim_map_set_rules(self.Map, named.Items, named.Count));
    }

    /// <summary>Chooses the rule for a channel's lines between layers. Not for a world's map.</summary>
    public void SetCrossLayer(Channel channel, CrossLayer rule)
    {
        using var self = Handle.Use();
        Check(layersim_map_set_cross_layer(self.Map, (uint)channel, (uint)rule));
    }

    /// <summary>Names a further channel, which walls and closed doors block. Not for a world's map.</summary>
    public Channel AddChannel(string name)
    {
        using var self = Handle.Use();
        uint channel;
        fixed (byte* text = ToUtf8(name, nameof(name)))
        {
            Check(layersim_map_add_channel(self.Map, text, &channel));
        }
        return (Channel)channel;
    }

    /// <summary>The channel that has this name.</summary>
    public Channel GetChannel(string name)
    {
        using var self = Handle.Use();
        uint channel;
        fixed (byte* text = ToUtf8(name, nameof(name)))
        {
            Check(layersim_map_channel(self.Map, text, &channel));
        }
        return (Channel)channel;
    }

    /// <summary>What is in a cell now. Past the map's edges it is void.</summary>
    public CellState GetCell(Position at)
    {
        using var self = Handle.Use();
        layersim_cell_state state;
        Check(layersim_map_cell(self.Map, at.Raw, &state));
        return new CellState(state);
    }

    /// <summary>Replaces one cell.</summary>
    public void SetCell(Position at, Cell cell)
    {
        using var self = Handle.Use();
        Check(layersim_map_set_cell(self.Map, at.Raw, cell.Bits));
    }

    /// <summary>Opens or closes a door.</summary>
    public void SetDoor(Position at, bool open)
    {
        using var self = Handle.Use();
        Check(layersim_map_set_door(self.Map, at.Raw, open));
    }

    /// <summary>Links two neighbours on different layers.</summary>
    public void AddRamp(Position from, Position to, bool oneWay = false)
    {
        using var self = Handle.Use();
        Check(layersim_map_add_ramp(self.Map, from.Raw, to.Raw, oneWay));
    }

    /// <summary>Joins any two cells by one step.</summary>
    public void AddPortal(Position from, Position to, bool oneWay = false)
    {
        using var self = Handle.Use();
        Check(layersim_map_add_portal(self.Map, from.Raw, to.Raw, oneWay));
    }

    /// <summary>Overwrites one link with the layer on which the step lands, or with 0 to block it.</summary>
    public void SetLink(Position at, Direction direction, int layer)
    {
        using var self = Handle.Use();
        Check(layersim_map_set_link(self.Map, at.Raw, (uint)direction, layer));
    }

    /// <summary>Replaces a cell's heights, for <see cref="CrossLayer.Ray"/>. Null is the default.</summary>
    public void SetHeights(Position at, int? floor = null, int? raise = null, int? depth = null, int? height = null)
    {
        using var self = Handle.Use();
        var memory = stackalloc layersim_setting[NamedValues.Room];
        var named = new NamedValues(memory);
        named.Add("floor"u8, floor);
        named.Add("raise"u8, raise);
        named.Add("depth"u8, depth);
        named.Add("height"u8, height);
        Check(layersim_map_set_heights(self.Map, at.Raw, named.Items, named.Count));
    }

    /// <summary>Follows the straight line between the centres of two cells.</summary>
    public Line Line(Position from, Position to, Channel channel = Channel.Sight)
    {
        using var self = Handle.Use();
        layersim_line line;
        Check(layersim_map_line(self.Map, from.Raw, to.Raw, (uint)channel, &line));
        return new Line(line.is_clear, line.blocked_at.layer == 0 ? null : Position.From(line.blocked_at));
    }

    /// <summary>The cells, on every layer, that can be seen from one.</summary>
    public Position[] VisibleCells(Position from, int range)
    {
        using var lease = Handle.Use();
        return Collect<int, Position>(lease, 0, (self, _, buffer, capacity, count) =>
            layersim_map_visible_cells(self.Map, from.Raw, range, (layersim_pos*)buffer, capacity, count));
    }

    /// <summary>Worlds that were made from it live on. A world's map goes only with its world.</summary>
    public void Dispose()
    {
        if (_isOwner)
        {
            Handle.Free();
        }
    }

    private layersim_pos Size()
    {
        using var self = Handle.Use();
        layersim_pos size;
        Check(layersim_map_size(self.Map, &size));
        return size;
    }
}
