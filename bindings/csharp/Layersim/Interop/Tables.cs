using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Layersim.Interop;

// Results are copied into managed arrays that are used again. So a tick allocates nothing, and a
// span that is kept too long can show other ids, but never freed memory.

/// <summary>Counts the calls that make earlier results stale.</summary>
internal sealed class Epoch(string staleMessage)
{
    public long Now { get; private set; }

    public void Advance() => Now++;

    public void Check(long then)
    {
        if (then != Now)
        {
            Refuse();
        }
    }

    private void Refuse() => throw new InvalidOperationException(staleMessage);
}

internal sealed unsafe class Column<T> where T : unmanaged
{
    public T[] Items = [];

    public int Count;

    public Span<T> Extend(nuint more)
    {
        int start = Count, end = checked(start + (int)more);
        if (end > Items.Length)
        {
            Array.Resize(ref Items, Math.Max(end, (int)Math.Min(2L * end, 1 << 30)));
        }
        Count = end;
        return Items.AsSpan(start, end - start);
    }

    public void Append(T* items, nuint count) => new Span<T>(items, (int)count).CopyTo(Extend(count));
}

internal sealed unsafe class ListColumn(Epoch epoch)
{
    private readonly Column<int> _ends = new();
    private readonly Column<ulong> _ids = new();

    public Ids this[int n]
    {
        get
        {
            int start = n == 0 ? 0 : _ends.Items[n - 1];
            return new Ids(_ids.Items, start, _ends.Items[n] - start, epoch);
        }
    }

    public void Clear() => _ends.Count = _ids.Count = 0;

    public void Append(layersim_lists lists, nuint count)
    {
        int before = _ids.Count;
        _ids.Append(lists.ids, lists.starts[count]);
        Span<int> ends = _ends.Extend(count);
        for (int n = 0; n < ends.Length; n++)
        {
            ends[n] = before + (int)lists.starts[n + 1];
        }
    }
}

/// <summary>A row for each of some watchers or clients.</summary>
internal abstract class Table<TRow>(Epoch epoch)
{
    private long _filled = -1;

    public Epoch Epoch { get; } = epoch;

    public Column<ulong> Owners { get; } = new();

    public abstract TRow this[int n] { get; }

    public Rows<TRow> Read(Lease self)
    {
        if (_filled != Epoch.Now)
        {
            Owners.Count = 0;
            Fill(self);
            _filled = Epoch.Now;
        }
        return new Rows<TRow>(this);
    }

    protected abstract void Fill(Lease self);
}

internal sealed unsafe class ChangeTable(Epoch epoch) : Table<Change>(epoch)
{
    private static readonly layersim_each_changes_each_delegate OnBatch = Append;
    private readonly ListColumn _entered = new(epoch), _left = new(epoch);
    private ExceptionDispatchInfo? _thrown;

    public override Change this[int n] => new(Owners.Items[n], _entered[n], _left[n]);

    protected override void Fill(Lease self)
    {
        _entered.Clear();
        _left.Clear();
        _thrown = null;
        var context = GCHandle.Alloc(this);
        var status = layersim_each_changes(self.World, OnBatch, (void*)GCHandle.ToIntPtr(context));
        context.Free();
        Check(status);
        _thrown?.Throw();
    }

    [MonoPInvokeCallback(typeof(layersim_each_changes_each_delegate))]
    private static void Append(layersim_changes* batch, void* context)
    {
        var table = (ChangeTable)GCHandle.FromIntPtr((IntPtr)context).Target!;
        try
        {
            table.Owners.Append(batch->watchers, batch->count);
            table._entered.Append(batch->entered, batch->count);
            table._left.Append(batch->left, batch->count);
        }
        catch (Exception error)
        {
            // One that reached the native caller would end the process.
            table._thrown ??= ExceptionDispatchInfo.Capture(error);
        }
    }
}

/// <summary>Unity's ahead-of-time compiler finds callbacks by this name.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
{
    public Type Type { get; } = type;
}

internal sealed unsafe class SetTable(Epoch epoch) : Table<InterestSet>(epoch)
{
    private readonly ListColumn _sees = new(epoch);

    public override InterestSet this[int n] => new(Owners.Items[n], _sees[n]);

    protected override void Fill(Lease self)
    {
        layersim_sets sets;
        Check(layersim_get_sets(self.World, &sets));
        Owners.Append(sets.watchers, sets.count);
        _sees.Clear();
        _sees.Append(sets.sees, sets.count);
    }
}

internal sealed unsafe class PacketTable(Epoch epoch) : Table<Packet>(epoch)
{
    private readonly Column<ulong> _numbers = new();
    private readonly Column<int> _bytes = new();
    private readonly ListColumn[] _lists = [new(epoch), new(epoch), new(epoch), new(epoch)];

    public override Packet this[int n] => new(
        Owners.Items[n], _numbers.Items[n], _bytes.Items[n], _lists[0][n], _lists[1][n], _lists[2][n], _lists[3][n]);

    protected override void Fill(Lease self)
    {
        layersim_packets packets;
        Check(layersim_plan(self.World, &packets));
        _numbers.Count = _bytes.Count = 0;
        Owners.Append(packets.clients, packets.count);
        _numbers.Append(packets.numbers, packets.count);
        _bytes.Append((int*)packets.bytes, packets.count);
        var lists = stackalloc[] { packets.leaves, packets.removed, packets.enters, packets.updates };
        for (int n = 0; n < _lists.Length; n++)
        {
            _lists[n].Clear();
            _lists[n].Append(lists[n], packets.count);
        }
    }
}

/// <summary>The single lists that were asked for since the last update, end to end.</summary>
internal sealed unsafe class ListStore(Epoch epoch)
{
    /// <summary>Past this, a caller that never updates leaves old arrays to the collector.</summary>
    private const int LargestKept = 1 << 24;
    private ulong[] _ids = new ulong[1024];
    private int _used;

    public void Clear() => _used = 0;

    public Ids Read<TArguments>(Lease self, TArguments arguments, ListCall<TArguments, ulong> call)
    {
        while (true)
        {
            nuint room = (nuint)(_ids.Length - _used), count;
            fixed (ulong* start = _ids)
            {
                Check(call(self, arguments, start + _used, room, &count));
            }
            if (count <= room)
            {
                _used += (int)count;
                return new Ids(_ids, _used - (int)count, (int)count, epoch);
            }
            // Earlier lists keep the old array.
            _ids = new ulong[Math.Max((int)count, Math.Min(2 * _ids.Length, LargestKept))];
            _used = 0;
        }
    }
}
