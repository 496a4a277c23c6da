namespace Layersim.Interop;

/// <summary>
/// Settings or options, in memory from the caller's stack. Each name must be a <c>u8</c> literal,
/// since those never move and end in a 0.
/// </summary>
internal unsafe ref struct NamedValues(layersim_setting* items)
{
    /// <summary>How many items the memory must have room for.</summary>
    public const int Room = 32;

    public readonly layersim_setting* Items = items;

    public nuint Count;

    public void Add(ReadOnlySpan<byte> name, ulong? value)
    {
        if (value is { } given)
        {
            fixed (byte* start = name)
            {
                Items[Count++] = new layersim_setting { name = start, value = given };
            }
        }
    }

    public void Add(ReadOnlySpan<byte> name, long? value)
    {
        if (value < 0)
        {
            string words = System.Text.Encoding.UTF8.GetString(name);
            throw new ArgumentOutOfRangeException(words, value, "it cannot be negative");
        }
        Add(name, (ulong?)value);
    }

    public void Add(ReadOnlySpan<byte> name, bool? value) =>
        Add(name, value is { } given ? (given ? 1UL : 0UL) : null);

    public readonly ulong? Find(ReadOnlySpan<byte> name)
    {
        for (nuint n = 0; n < Count; n++)
        {
            int same = 0;
            while (same < name.Length && Items[n].name[same] == name[same])
            {
                same++;
            }
            if (same == name.Length && Items[n].name[same] == 0)
            {
                return Items[n].value;
            }
        }
        return null;
    }
}
