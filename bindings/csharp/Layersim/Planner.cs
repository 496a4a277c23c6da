namespace Layersim;

/// <summary>
/// Decides which leaves, enters and updates each client is sent now, within its budget. A world can
/// have one, which lasts as long as it does. Each update marks those who moved.
/// </summary>
public sealed unsafe class Planner
{
    private readonly World _world;
    private readonly PacketTable _packets = new(new Epoch("these packets are from before the last plan"));

    /// <summary>Starts with no clients.</summary>
    /// <param name="world">Whose sets are sent.</param>
    /// <param name="enter">The bytes of an enter.</param>
    /// <param name="update">The bytes of an update.</param>
    /// <param name="leave">The bytes of a leave.</param>
    /// <param name="packet">The bytes that a packet takes beside its messages.</param>
    /// <param name="farDistance">From this many cells away, an entity is far.</param>
    /// <param name="farEvery">The changes of the far are sent on at most one plan in this many.</param>
    public Planner(World world, int enter, int update, int leave, int packet = 0, int farDistance = 0, int farEvery = 0)
    {
        _world = world ?? throw new ArgumentNullException(nameof(world));
        using var self = Handle.Use();
        var memory = stackalloc layersim_setting[NamedValues.Room];
        var named = new NamedValues(memory);
        named.Add("packet"u8, (long)packet);
        named.Add("far_distance"u8, (long)farDistance);
        named.Add("far_every"u8, (long)farEvery);
        Check(layersim_start_planner(self.World, enter, update, leave, named.Items, named.Count));
    }

    private Handle Handle => _world.Handle;

    /// <summary>Adds a client that is told the set of the entity with its id.</summary>
    /// <param name="id">Its entity's.</param>
    /// <param name="budget">The most bytes in each of its packets.</param>
    /// <param name="reported">Its packets can be lost, and each needs a <see cref="Report"/>.</param>
    public void AddClient(ulong id, int budget, bool reported = false)
    {
        using var self = Handle.Use();
        Check(layersim_add_client(self.World, id, budget, reported));
    }

    /// <summary>Forgets a client, and all that it was sent and is owed.</summary>
    public void RemoveClient(ulong id)
    {
        using var self = Handle.Use();
        Check(layersim_remove_client(self.World, id));
    }

    /// <summary>Changes a client's budget. 0 pauses it.</summary>
    public void SetBudget(ulong id, int budget)
    {
        using var self = Handle.Use();
        Check(layersim_set_budget(self.World, id, budget));
    }

    /// <summary>Gives an entity its own costs for an enter and an update.</summary>
    public void SetCosts(ulong id, int enter, int update)
    {
        using var self = Handle.Use();
        Check(layersim_set_costs(self.World, id, enter, update));
    }

    /// <summary>Says that an entity has changed, so the clients that have it are owed an update.</summary>
    public void Mark(ulong id) => Mark(new ReadOnlySpan<ulong>(&id, 1));

    /// <summary>Marks many, or none if any is unknown.</summary>
    public void Mark(ReadOnlySpan<ulong> ids)
    {
        using var self = Handle.Use();
        fixed (ulong* who = ids)
        {
            Check(layersim_mark(self.World, who, (nuint)ids.Length));
        }
    }

    /// <summary>Works out the packets, which count as sent. Earlier packets become stale.</summary>
    public Rows<Packet> Plan()
    {
        using var self = Handle.Use();
        _packets.Epoch.Advance();
        return _packets.Read(self);
    }

    /// <summary>Reports, once, whether a packet reached its client. What was lost is owed again.</summary>
    public void Report(ulong client, ulong packet, bool delivered)
    {
        using var self = Handle.Use();
        Check(layersim_report(self.World, client, packet, delivered));
    }

    /// <summary>The clients that are sent nothing, because a packet has had no report for 1,024 plans.</summary>
    public Ids Unanswered() => _world.List(0, static (self, _, buffer, capacity, count) =>
        layersim_unanswered(self.World, buffer, capacity, count));
}
