using Baize.V1;

namespace Baize.Core
{
    /// <summary>The refusals and results that the client makes itself.</summary>
    internal static class Refusals
    {
        public static Refusal Unavailable(string message) =>
            new() { Code = Code.Unavailable, Message = message, Retryable = true };

        public static Refusal Malformed(string message) => new() { Code = Code.MalformedFrame, Message = message };

        public static Result ToResult(Outcome outcome, Refusal refusal) =>
            new(outcome, new Reply { Refusal = refusal });

        public static Result Unknown(string reason) => ToResult(
            Outcome.Unknown,
            new Refusal { Code = Code.OutcomeUnknown, Message = $"the command may have been applied: {reason}" });
    }
}
