namespace Layersim;

/// <summary>Writes a recording for <c>layersim view</c> and the other commands. A world has one at a time.</summary>
public sealed unsafe class Recorder : IDisposable
{
    private readonly Handle _world;
    private bool _isFinished;

    /// <summary>Starts a recording.</summary>
    /// <param name="world">What is recorded.</param>
    /// <param name="path">A file that is there already stays until the first tick is written.</param>
    /// <param name="tickRate">The ticks in a second.</param>
    /// <param name="compact">Leaves the sets out, for a reader to derive again.</param>
    /// <param name="lossless">Waits for a slow disk, where the default is to drop ticks.</param>
    /// <param name="keyframeEvery">The ticks from one keyframe to the next.</param>
    /// <param name="backlog">How many bytes may wait for the disk.</param>
    public Recorder(
        World world, string path, double tickRate = 20, bool compact = false, bool lossless = false,
        int? keyframeEvery = null, long? backlog = null)
    {
        _world = (world ?? throw new ArgumentNullException(nameof(world))).Handle;
        using var self = _world.Use();
        var memory = stackalloc layersim_setting[NamedValues.Room];
        var named = new NamedValues(memory);
        named.Add("compact"u8, compact);
        named.Add("lossless"u8, lossless);
        named.Add("keyframe_every"u8, keyframeEvery);
        named.Add("backlog"u8, backlog);
        fixed (byte* text = ToUtf8(path, nameof(path)))
        {
            Check(layersim_start_recording(self.World, text, tickRate, named.Items, named.Count));
        }
    }

    private Handle Handle => _isFinished ? throw new ObjectDisposedException(nameof(Recorder)) : _world;

    /// <summary>Records the last update under a tick number that rises. Call it before the next change.</summary>
    public void Record(ulong tick)
    {
        using var self = Handle.Use();
        Check(layersim_record(self.World, tick));
    }

    /// <summary>Waits for the disk, ends the file, and gives its size.</summary>
    public long Finish()
    {
        using var self = Handle.Use();
        _isFinished = true;
        ulong bytes;
        Check(layersim_finish_recording(self.World, &bytes));
        return (long)bytes;
    }

    /// <summary>Ends the file, unless that is done. As with a stream, a failure to write it throws.</summary>
    public void Dispose()
    {
        if (!_isFinished && !_world.IsClosed)
        {
            Finish();
        }
    }
}
