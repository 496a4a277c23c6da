namespace Layersim;

/// <summary>Threads for updates and plans, which any number of worlds can share.</summary>
public sealed unsafe class Pool : IDisposable
{
    /// <summary>Starts this many threads, or one for each core if that is 0.</summary>
    public Pool(int threads)
    {
        layersim_pool* pool;
        Check(layersim_pool_new(threads, &pool));
        Handle = new Handle(pool, nameof(Pool), static it => layersim_pool_free((layersim_pool*)it));
    }

    internal Handle Handle { get; }

    /// <summary>The threads end once the pool's worlds are disposed too.</summary>
    public void Dispose() => Handle.Free();
}
