using System.Collections;

namespace Layersim;

/// <summary>
/// Entity ids, in no particular order. Reading them after the next update throws
/// <see cref="InvalidOperationException"/>; a packet's last until the next plan instead.
/// </summary>
public readonly struct Ids
{
    private readonly ulong[]? _all;
    private readonly Epoch? _epoch;
    private readonly long _then;
    private readonly int _start;

    internal Ids(ulong[] all, int start, int count, Epoch epoch)
    {
        _all = all;
        _epoch = epoch;
        _then = epoch.Now;
        _start = start;
        Count = count;
    }

    /// <summary>How many there are.</summary>
    public int Count { get; }

    /// <summary>The ids, not copied. Do not keep the span past their life.</summary>
    public ReadOnlySpan<ulong> Span
    {
        get
        {
            _epoch?.Check(_then);
            return new ReadOnlySpan<ulong>(_all, _start, Count);
        }
    }

    /// <summary>One id.</summary>
    public ulong this[int index] => Span[index];

    /// <summary>See <see cref="Span"/>.</summary>
    public static implicit operator ReadOnlySpan<ulong>(Ids ids) => ids.Span;

    /// <summary>A copy that can be kept.</summary>
    public ulong[] ToArray() => Span.ToArray();

    /// <summary>For <c>foreach</c>.</summary>
    public Enumerator GetEnumerator() => new(this);

    /// <summary>Unlike a span's, it can be used in async methods, and notices an update.</summary>
    public struct Enumerator
    {
        private readonly Ids _ids;
        private int _index;

        internal Enumerator(Ids ids)
        {
            _ids = ids;
            _index = ids._start - 1;
        }

        /// <summary>The id that it has come to.</summary>
        public readonly ulong Current => _ids._all![_index];

        /// <summary>Goes to the next id, if there is one.</summary>
        public bool MoveNext()
        {
            _ids._epoch?.Check(_ids._then);
            return ++_index < _ids._start + _ids.Count;
        }
    }
}

/// <summary>The changes, sets or packets of one tick. They last as long as <see cref="Ids"/> do.</summary>
public readonly struct Rows<T> : IReadOnlyList<T>
{
    private readonly Table<T> _table;
    private readonly long _then;

    internal Rows(Table<T> table) => (_table, _then, Count) = (table, table.Epoch.Now, table.Owners.Count);

    /// <inheritdoc/>
    public int Count { get; }

    /// <inheritdoc/>
    public T this[int index]
    {
        get
        {
            if ((uint)index >= (uint)Count)
            {
                throw new ArgumentOutOfRangeException(nameof(index));
            }
            _table.Epoch.Check(_then);
            return _table[index];
        }
    }

    /// <summary>For <c>foreach</c>, with no allocation.</summary>
    public Enumerator GetEnumerator() => new(this);

    IEnumerator<T> IEnumerable<T>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>Goes through the rows in order.</summary>
    public struct Enumerator : IEnumerator<T>
    {
        private readonly Rows<T> _rows;
        private int _index;

        internal Enumerator(Rows<T> rows) => (_rows, _index) = (rows, -1);

        /// <inheritdoc/>
        public readonly T Current => _rows[_index];

        readonly object? IEnumerator.Current => Current;

        /// <inheritdoc/>
        public bool MoveNext() => ++_index < _rows.Count;

        /// <inheritdoc/>
        public void Reset() => _index = -1;

        /// <inheritdoc/>
        public readonly void Dispose() { }
    }
}

/// <summary>One watcher's news. Handle leaves first: an id that was removed and came back is in both.</summary>
public readonly record struct Change(ulong Watcher, Ids Entered, Ids Left);

/// <summary>Whom one watcher sees.</summary>
public readonly record struct InterestSet(ulong Watcher, Ids Sees);

/// <summary>The messages for one client. Write the leaves first.</summary>
/// <param name="Client">Whom it is for.</param>
/// <param name="Number">What to report it by.</param>
/// <param name="Bytes">The costs of its messages, and its overhead.</param>
/// <param name="Leaves">Those whom the client must forget.</param>
/// <param name="Removed">Those of the leaves that are removals.</param>
/// <param name="Enters">Those whom it lacks.</param>
/// <param name="Updates">Those whom it has, and who have changed.</param>
public readonly record struct Packet(
    ulong Client, ulong Number, int Bytes, Ids Leaves, Ids Removed, Ids Enters, Ids Updates);

/// <summary>Sums over all watchers.</summary>
public readonly record struct Totals(long Pairs, long Enters, long Leaves);

/// <summary>Whether one entity is in another's set, and why in words.</summary>
public readonly record struct Reason(bool Sees, string Text);

/// <summary>Whether a line is clear, and the cell that stops it first, if there is one to name.</summary>
public readonly record struct Line(bool IsClear, Position? BlockedAt);

/// <summary>Every cell of a shortest route, both ends included, and its length.</summary>
public sealed record Route(IReadOnlyList<Position> Cells, double Length);

/// <summary>A call would have passed one of the engine's limits, and changed nothing.</summary>
public sealed class LimitException(string message) : InvalidOperationException(message);
