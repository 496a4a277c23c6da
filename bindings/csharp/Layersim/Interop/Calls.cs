using System.Runtime.InteropServices;
using System.Text;

namespace Layersim.Interop;

/// <summary>A native call that writes what fits, and gives the full count.</summary>
internal unsafe delegate layersim_status ListCall<in TArguments, T>(
    Lease self, TArguments arguments, T* buffer, nuint capacity, nuint* count) where T : unmanaged;

/// <summary>Errors, text and lists, across the boundary.</summary>
internal static unsafe class Calls
{
    public static void Check(layersim_status status)
    {
        if (status != layersim_status.LAYERSIM_OK)
        {
            throw Failure(status, FromUtf8(layersim_last_error()));
        }
    }

    private static Exception Failure(layersim_status status, string message) => status switch
    {
        layersim_status.LAYERSIM_BAD_ARGUMENT or layersim_status.LAYERSIM_DUPLICATE_ID =>
            new ArgumentException(message),
        layersim_status.LAYERSIM_UNKNOWN_ID => new KeyNotFoundException(message),
        layersim_status.LAYERSIM_LIMIT => new LimitException(message),
        layersim_status.LAYERSIM_BAD_INPUT => new InvalidDataException(message),
        layersim_status.LAYERSIM_SYSTEM => new IOException(message),
        _ => new InvalidOperationException(message),
    };

    public static string FromUtf8(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

    /// <summary>The bytes end in the 0 that a C string does.</summary>
    public static string FromUtf8(byte[] text) => Encoding.UTF8.GetString(text, 0, text.Length - 1);

    public static byte[] ToUtf8(string? text, string parameter) => text switch
    {
        null => throw new ArgumentNullException(parameter),
        _ when text.Contains('\0') => throw new ArgumentException("it has a NUL character", parameter),
        _ => Encoding.UTF8.GetBytes(text + '\0'),
    };

    public static T[] Collect<TArguments, T>(Lease self, TArguments arguments, ListCall<TArguments, T> call)
        where T : unmanaged
    {
        var all = new T[256];
        while (true)
        {
            nuint capacity = (nuint)all.Length, count;
            fixed (T* buffer = all)
            {
                Check(call(self, arguments, buffer, capacity, &count));
            }
            Array.Resize(ref all, checked((int)count));
            if (count <= capacity)
            {
                return all;
            }
        }
    }
}
