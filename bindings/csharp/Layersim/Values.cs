using System.Runtime.InteropServices;

namespace Layersim;

/// <summary>A cell's place: X grows east and Y south, from 0. Layers count up from 1.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly record struct Position(int X, int Y, int Layer = 1)
{
    internal layersim_pos Raw => new() { x = X, y = Y, layer = Layer };

    internal static Position From(layersim_pos at) => new(at.x, at.y, at.layer);
}

/// <summary>Something that travels along lines. <see cref="Map.AddChannel"/> gives further ones.</summary>
public enum Channel
{
    /// <summary>What interest sets are made of.</summary>
    Sight = (int)LAYERSIM_CHANNEL_SIGHT,
    /// <summary>Arrows and bullets.</summary>
    Projectile = (int)LAYERSIM_CHANNEL_PROJECTILE,
    /// <summary>Shouts and footsteps.</summary>
    Sound = (int)LAYERSIM_CHANNEL_SOUND,
}

/// <summary>What holds for a line between different layers.</summary>
public enum CrossLayer
{
    /// <summary>The highest present cell of each column decides.</summary>
    TopDown = (int)LAYERSIM_CROSS_LAYER_TOP_DOWN,
    /// <summary>Any cell of a column blocks, and a floor hides what is under it.</summary>
    Roofed = (int)LAYERSIM_CROSS_LAYER_ROOFED,
    /// <summary>Never clear.</summary>
    Isolated = (int)LAYERSIM_CROSS_LAYER_ISOLATED,
    /// <summary>Every line is a segment in three dimensions, over the cells' heights.</summary>
    Ray = (int)LAYERSIM_CROSS_LAYER_RAY,
}

/// <summary>One of a cell's four links.</summary>
public enum Direction
{
    /// <summary>Towards lower Y.</summary>
    North = (int)LAYERSIM_NORTH,
    /// <summary>Towards higher X.</summary>
    East = (int)LAYERSIM_EAST,
    /// <summary>Towards higher Y.</summary>
    South = (int)LAYERSIM_SOUTH,
    /// <summary>Towards lower X.</summary>
    West = (int)LAYERSIM_WEST,
}

/// <summary>An exception for one watcher and one target.</summary>
public enum Pin
{
    /// <summary>No exception.</summary>
    None = (int)LAYERSIM_PIN_NONE,
    /// <summary>The target is in the watcher's set wherever it is.</summary>
    Always = (int)LAYERSIM_PIN_ALWAYS,
    /// <summary>It never is.</summary>
    Never = (int)LAYERSIM_PIN_NEVER,
    /// <summary>The watcher sees it as it would anyone, even if it is hidden or in another phase.</summary>
    Allow = (int)LAYERSIM_PIN_ALLOW,
}

/// <summary>What to put in a cell.</summary>
public readonly record struct Cell
{
    private const int BlockingShift = 8, PassingShift = 16;

    private Cell(uint bits) => Bits = bits;

    /// <summary>Nothing there, as in the air beside a bridge.</summary>
    public static Cell Void => new(LAYERSIM_CELL_VOID);
    /// <summary>Walkable, and blocks nothing.</summary>
    public static Cell Floor => new(LAYERSIM_CELL_FLOOR);
    /// <summary>Not walkable, and blocks every channel.</summary>
    public static Cell Wall => new(LAYERSIM_CELL_WALL);
    /// <summary>Not walkable, and blocks projectiles.</summary>
    public static Cell Window => new(LAYERSIM_CELL_WINDOW);
    /// <summary>Not walkable, and blocks nothing.</summary>
    public static Cell Water => new(LAYERSIM_CELL_WATER);
    /// <summary>Walkable, and blocks sight.</summary>
    public static Cell Bush => new(LAYERSIM_CELL_BUSH);
    /// <summary>An open door.</summary>
    public static Cell Door => new(LAYERSIM_CELL_DOOR);
    /// <summary>A closed door.</summary>
    public static Cell ClosedDoor => new(LAYERSIM_CELL_CLOSED_DOOR);
    /// <summary>Joins <see cref="StairsDown"/> directly above.</summary>
    public static Cell StairsUp => new(LAYERSIM_CELL_STAIRS_UP);
    /// <summary>Joins <see cref="StairsUp"/> directly below.</summary>
    public static Cell StairsDown => new(LAYERSIM_CELL_STAIRS_DOWN);

    internal uint Bits { get; }

    /// <summary>This cell, blocking a channel too.</summary>
    public Cell Blocking(Channel channel) =>
        new(Bits & ~(Bit(channel) << PassingShift) | Bit(channel) << BlockingShift);

    /// <summary>This cell, letting a channel through.</summary>
    public Cell Passing(Channel channel) =>
        new(Bits & ~(Bit(channel) << BlockingShift) | Bit(channel) << PassingShift);

    internal static uint Bit(Channel channel) =>
        (uint)channel < 8 ? 1u << (int)channel : throw new ArgumentOutOfRangeException(nameof(channel));
}

/// <summary>What is in a cell now.</summary>
public readonly struct CellState
{
    private readonly layersim_cell_state _state;

    internal CellState(layersim_cell_state state) => _state = state;

    /// <summary>Whether nothing is there.</summary>
    public bool IsVoid => _state.is_void;
    /// <summary>Whether one can step into it.</summary>
    public bool IsWalkable => _state.is_walkable;
    /// <summary>Whether it is a door, open or closed.</summary>
    public bool IsDoor => _state.is_door;

    /// <summary>Whether it blocks a channel.</summary>
    public bool Blocks(Channel channel) => (_state.blocks & Cell.Bit(channel)) != 0;
}
