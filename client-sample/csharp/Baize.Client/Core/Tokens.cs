using System;
using System.Collections.Generic;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>Holds the newest token, asks the game for a fresh one, and renews it on each connection.</summary>
    internal sealed class Tokens
    {
        private readonly Func<string?>? _freshToken;
        private readonly Scheduler _scheduler;
        private readonly Timing _timing;
        private readonly Callbacks _callbacks;
        private readonly Dictionary<Connection, Use> _uses = new();

        public Tokens(ClientOptions options, Scheduler scheduler, Timing timing, Callbacks callbacks)
        {
            Newest = options.Token ?? "";
            _freshToken = options.FreshToken;
            _scheduler = scheduler;
            _timing = timing;
            _callbacks = callbacks;
        }

        public string Newest { get; set; }

        public static bool IsAboutToken(Refusal refusal) => refusal.Code is Code.BadToken or Code.TokenExpired;

        /// <summary>Gives the token for a connection's hello.</summary>
        public string ForHello(Connection connection)
        {
            AskForFreshToken();
            _uses.Add(connection, new Use(Newest));
            return Newest;
        }

        public void Welcomed(Connection connection) => PlanNextAsk(connection, _uses[connection]);

        public void ConnectionLost(Connection connection) => _uses.Remove(connection);

        /// <summary>Whether a new connection could get past this goodbye about the token (T3).</summary>
        public bool MayRecover(Connection connection, Refusal goodbye)
        {
            string refused = _uses[connection].Token;
            return Newest != refused ||
                (_freshToken != null && (goodbye.Code == Code.TokenExpired || refused.Length == 0));
        }

        /// <summary>When <see cref="Renew"/> has something to do for a connection that is ready.</summary>
        public TimeSpan NextRenew(Connection connection)
        {
            Use use = _uses[connection];
            return NeedsRenewal(connection, use) ? Timing.Min(use.AskAt, use.RetryAt) : use.AskAt;
        }

        /// <summary>Asks for a token when it is time (T1), and sends a new one to the node (T2).</summary>
        public void Renew(Connection connection)
        {
            Use use = _uses[connection];
            if (_scheduler.Now >= use.AskAt)
            {
                AskForFreshToken();
                PlanNextAsk(connection, use);
            }
            if (NeedsRenewal(connection, use) && _scheduler.Now >= use.RetryAt)
            {
                use.Renewal = new Request { Renew = new Renew { Token = Newest } };
                connection.Send(use.Renewal);
            }
        }

        public bool IsRenewal(Connection connection, Reply reply) => _uses[connection].Renewal?.Id == reply.Id;

        /// <summary>Takes the reply to a renewal. Returns false if the token needs a new connection.</summary>
        public bool RenewalAnswered(Connection connection, Reply reply)
        {
            Use use = _uses[connection];
            string token = use.Renewal!.Renew.Token;
            use.Renewal = null;
            if (reply.Refusal == null)
            {
                use.Token = token;
                use.Failures = 0;
                PlanNextAsk(connection, use);
                return true;
            }
            use.RetryAt = _scheduler.Now + _timing.Pause(++use.Failures);
            return reply.Refusal.Retryable || token != Newest;
        }

        private bool NeedsRenewal(Connection connection, Use use) =>
            use.Token != Newest && use.Renewal == null && connection.HasRoom;

        private void AskForFreshToken()
        {
            if (_freshToken != null)
            {
                _callbacks.Invoke(ask => Newest = ask() is { Length: > 0 } token ? token : Newest, _freshToken);
            }
        }

        private void PlanNextAsk(Connection connection, Use use)
        {
            double left = (double)connection.Welcome.Expires - connection.ServerTime;
            if (_freshToken == null || left <= 0)
            {
                use.AskAt = TimeSpan.MaxValue;
                return;
            }
            TimeSpan half = TimeSpan.FromMilliseconds(Math.Min(left / 2, Timing.Forever.TotalMilliseconds));
            use.AskAt = _scheduler.Now + Timing.Max(half, _timing.ShortestPause);
        }

        // The token that one connection uses, and how far its renewal has come.
        private sealed class Use
        {
            public Use(string token) => Token = token;

            public string Token { get; set; }

            public TimeSpan AskAt { get; set; }

            public Request? Renewal { get; set; }

            public int Failures { get; set; }

            public TimeSpan RetryAt { get; set; }
        }
    }
}
