using System.Runtime.CompilerServices;

namespace Layersim.Tests;

internal static class Assert
{
    public static void That(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds)
        {
            throw new InvalidProgramException($"failed: {what}");
        }
    }

    public static void Throws<T>(Action call, string words) where T : Exception
    {
        try
        {
            call();
        }
        catch (T error) when (error.Message.Contains(words))
        {
            return;
        }
        That(false, $"no {typeof(T).Name} about {words}");
    }

    public static bool Are(this Ids found, params ulong[] wanted) => found.ToArray().Order().SequenceEqual(wanted);
}
