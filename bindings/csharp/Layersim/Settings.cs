namespace Layersim;

/// <summary>An entity's range and policies. Every policy starts out off.</summary>
public record struct Settings
{
    /// <summary>Sees this many cells far.</summary>
    public Settings(int range) => Range = range;

    /// <summary>How far it sees, up to 255 cells. 0 watches nothing, but can be seen.</summary>
    public int Range { get; set; }
    /// <summary>Whoever was in its set last tick is measured against this, if it is larger.</summary>
    public int KeepRange { get; set; }
    /// <summary>A line is clear if it is so between any cells within this many steps of its ends. At most 3.</summary>
    public int Lookahead { get; set; }
    /// <summary>It is concealed: only its team, its party and pins reveal it.</summary>
    public bool Hidden { get; set; }
    /// <summary>It is in every watcher's set, unless it is concealed.</summary>
    public bool AlwaysVisible { get; set; }
    /// <summary>It sees through walls.</summary>
    public bool Xray { get; set; }
    /// <summary>An entity stays in its set for this many ticks after it was last seen.</summary>
    public uint Linger { get; set; }
    /// <summary>The members of a team see each other and share their direct sight.</summary>
    public uint? Team { get; set; }
    /// <summary>Only this many of the nearest stay in its set.</summary>
    public uint? Cap { get; set; }
    /// <summary>Watchers see it from this many times their range: 0.01 to 100, in steps of 0.01.</summary>
    public double? Prominence { get; set; }
    /// <summary>A line to it may end at any cell within this many steps of it. At most 3.</summary>
    public int Size { get; set; }
    /// <summary>A bit for each phase that it is in. The default is the lowest.</summary>
    public ulong? Phases { get; set; }
    /// <summary>The phases that it sees into. By default, those that it is in.</summary>
    public ulong? SeesPhases { get; set; }
    /// <summary>From 1 to 255, and 10 by default. Twice the priority counts as half the distance.</summary>
    public int? Priority { get; set; }
    /// <summary>The members of a party are in each other's sets, and share no sight.</summary>
    public uint? Party { get; set; }

    internal readonly void Write(ref NamedValues to)
    {
        to.Add("range"u8, Range);
        to.Add("keep_range"u8, KeepRange);
        to.Add("lookahead"u8, Lookahead);
        to.Add("hidden"u8, Hidden);
        to.Add("always_visible"u8, AlwaysVisible);
        to.Add("xray"u8, Xray);
        to.Add("linger"u8, (ulong?)Linger);
        to.Add("team"u8, (ulong?)Team);
        to.Add("cap"u8, (ulong?)Cap);
        to.Add("prominence"u8, Hundredths(Prominence));
        to.Add("size"u8, Size);
        to.Add("phases"u8, Phases);
        to.Add("sees_phases"u8, SeesPhases);
        to.Add("priority"u8, Priority);
        to.Add("party"u8, (ulong?)Party);
    }

    internal static Settings Read(NamedValues from) => new()
    {
        Range = (int?)from.Find("range"u8) ?? 0,
        KeepRange = (int?)from.Find("keep_range"u8) ?? 0,
        Lookahead = (int?)from.Find("lookahead"u8) ?? 0,
        Hidden = from.Find("hidden"u8) == 1,
        AlwaysVisible = from.Find("always_visible"u8) == 1,
        Xray = from.Find("xray"u8) == 1,
        Linger = (uint?)from.Find("linger"u8) ?? 0,
        Team = (uint?)from.Find("team"u8),
        Cap = (uint?)from.Find("cap"u8),
        Prominence = from.Find("prominence"u8) / 100.0,
        Size = (int?)from.Find("size"u8) ?? 0,
        Phases = from.Find("phases"u8),
        SeesPhases = from.Find("sees_phases"u8),
        Priority = (int?)from.Find("priority"u8),
        Party = (uint?)from.Find("party"u8),
    };

    private static ulong? Hundredths(double? prominence) => prominence switch
    {
        null => null,
        >= 0.01 and <= 100 => (ulong)Math.Round(prominence.Value * 100, MidpointRounding.AwayFromZero),
        _ => throw new ArgumentOutOfRangeException(nameof(prominence), prominence, "it is from 0.01 to 100"),
    };
}
