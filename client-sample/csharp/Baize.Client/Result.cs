using Baize.V1;

namespace Baize
{
    /// <summary>The end of a request. The client never reuses a result or its messages, so you may keep them.</summary>
    public sealed class Result
    {
        internal Result(Outcome outcome, Reply reply)
        {
            Outcome = outcome;
            Reply = reply;
        }

        /// <summary>Whether the request was applied.</summary>
        public Outcome Outcome { get; }

        /// <summary>The server's reply. If none ended the request, this holds only the <see cref="Refusal"/>.</summary>
        public Reply Reply { get; }

        /// <summary>Why the request was not accepted. It is null exactly if it was.</summary>
        public Refusal? Refusal => Reply.Refusal;

        /// <summary>The outcome and its reason, for a log.</summary>
        public override string ToString() =>
            Refusal == null ? $"{Outcome}" : $"{Outcome} ({Refusal.Code}): {Refusal.Message}";
    }
}
