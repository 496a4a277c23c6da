using System.Runtime.InteropServices;

namespace Layersim.Interop;

/// <summary>Owns a native object, and lets one thread at a time use or free it.</summary>
internal sealed class Handle : SafeHandle
{
    private readonly Func<IntPtr, layersim_status> _free;

    public unsafe Handle(void* pointer, string name, Func<IntPtr, layersim_status> free)
        : base(IntPtr.Zero, ownsHandle: true)
    {
        SetHandle((IntPtr)pointer);
        (Name, _free) = (name, free);
    }

    public string Name { get; }

    public override bool IsInvalid => handle == IntPtr.Zero;

    public Lease Use() => new(this);

    public void Free()
    {
        lock (this)
        {
            Dispose();
        }
    }

    protected override bool ReleaseHandle() => _free(handle) == layersim_status.LAYERSIM_OK;
}

/// <summary>Until this is disposed, its object is neither freed nor finalized.</summary>
internal readonly unsafe ref struct Lease
{
    private readonly Handle _handle;
    private readonly void* _pointer;

    public Lease(Handle handle)
    {
        Monitor.Enter(handle);
        if (handle.IsClosed)
        {
            Monitor.Exit(handle);
            throw new ObjectDisposedException(handle.Name);
        }
        _handle = handle;
        _pointer = (void*)handle.DangerousGetHandle();
    }

    public layersim_pool* Pool => (layersim_pool*)_pointer;

    public layersim_world* World => (layersim_world*)_pointer;

    /// <summary>A world's map is used under the world's handle.</summary>
    public layersim_map* Map =>
        _handle.Name == nameof(Layersim.World) ? layersim_world_map(World) : (layersim_map*)_pointer;

    public void Dispose() => Monitor.Exit(_handle);
}
