using System;
using System.Collections.Generic;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>One request, from when it is queued until it ends, through all its tries.</summary>
    internal sealed class Call
    {
        public Call(Request request, ulong counter, TimeSpan deadline, Action<Result>? done)
        {
            Request = request;
            Counter = counter;
            Deadline = deadline;
            Done = done;
            Place = new LinkedListNode<Call>(this);
        }

        public Request Request { get; }

        /// <summary>Rises with each of the client's calls. A command's key has it too.</summary>
        public ulong Counter { get; }

        public TimeSpan Deadline { get; }

        public Action<Result>? Done { get; }

        /// <summary>Its place in its table's queue.</summary>
        public LinkedListNode<Call> Place { get; }

        public bool HasEnded => Place.List == null;

        /// <summary>This is null for a query.</summary>
        public Tries? Tries { get; set; }

        /// <summary>Adjusts the request just before each try.</summary>
        public Action<Request, Connection>? BeforeTry { get; set; }

        public Scheduler.Timer? Timeout { get; set; }

        public bool IsInFlight { get; set; }

        /// <summary>The refusal of the latest try, while the call waits for the next.</summary>
        public Reply? LastRefusal { get; set; }
    }
}
