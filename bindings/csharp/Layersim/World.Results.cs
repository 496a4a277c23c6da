namespace Layersim;

public sealed unsafe partial class World
{
    private readonly Epoch _updates = new("these results are from before the last update");
    private readonly ChangeTable _changes;
    private readonly SetTable _sets;
    private readonly ListStore _lists;

    /// <summary>Takes up all changes, and works out every set. Earlier results become stale.</summary>
    /// <exception cref="LimitException">The old results stand, and the changes stay pending.</exception>
    public void Update()
    {
        using var self = Handle.Use();
        Check(layersim_update(self.World));
        _updates.Advance();
        _lists.Clear();
    }

    /// <summary>The enters and leaves of each watcher that has any.</summary>
    public Rows<Change> Changes()
    {
        using var self = Handle.Use();
        return _changes.Read(self);
    }

    /// <summary>Every watcher's set.</summary>
    public Rows<InterestSet> Sets()
    {
        using var self = Handle.Use();
        return _sets.Read(self);
    }

    /// <summary>How many pairs, enters and leaves there are.</summary>
    public Totals Totals()
    {
        using var self = Handle.Use();
        layersim_totals totals;
        Check(layersim_get_totals(self.World, &totals));
        return new Totals((long)totals.pairs, (long)totals.enters, (long)totals.leaves);
    }

    /// <summary>One entity's set.</summary>
    public Ids Sees(ulong id) => List(id, static (self, id, buffer, capacity, count) =>
        layersim_sees(self.World, id, buffer, capacity, count));

    /// <summary>Who entered one entity's set.</summary>
    public Ids Entered(ulong id) => List(id, static (self, id, buffer, capacity, count) =>
        layersim_entered(self.World, id, buffer, capacity, count));

    /// <summary>Who left one entity's set.</summary>
    public Ids Left(ulong id) => List(id, static (self, id, buffer, capacity, count) =>
        layersim_left(self.World, id, buffer, capacity, count));

    /// <summary>Who has an entity in their set, and so must be told what it does.</summary>
    public Ids Watchers(ulong id) => List(id, static (self, id, buffer, capacity, count) =>
        layersim_watchers(self.World, id, buffer, capacity, count));

    /// <summary>The entities that were new in the last update.</summary>
    public Ids Inserted() => List(0, static (self, _, buffer, capacity, count) =>
        layersim_inserted(self.World, buffer, capacity, count));

    /// <summary>The entities that the last update removed. Any other leave is of one that lives on.</summary>
    public Ids Removed() => List(0, static (self, _, buffer, capacity, count) =>
        layersim_removed(self.World, buffer, capacity, count));

    /// <summary>The entities that the last update moved.</summary>
    public Ids Moved() => List(0, static (self, _, buffer, capacity, count) =>
        layersim_moved(self.World, buffer, capacity, count));

    /// <summary>Those within a radius that have a clear line to its centre, whatever their policies.</summary>
    public Ids Within(Position center, int radius, Channel channel = Channel.Sight) =>
        List((center, radius, channel), static (self, it, buffer, capacity, count) =>
            layersim_within(self.World, it.center.Raw, it.radius, (uint)it.channel, buffer, capacity, count));

    /// <summary>Whether the target is in the watcher's set, and why.</summary>
    public Reason Why(ulong watcher, ulong target)
    {
        using var lease = Handle.Use();
        bool sees;
        var text = Collect<IntPtr, byte>(lease, (IntPtr)(&sees), (self, found, buffer, capacity, count) =>
            layersim_why(self.World, watcher, target, (bool*)found, buffer, capacity, count));
        return new Reason(sees, FromUtf8(text));
    }

    internal Ids List<TArguments>(TArguments arguments, ListCall<TArguments, ulong> call)
    {
        using var self = Handle.Use();
        return _lists.Read(self, arguments, call);
    }
}
