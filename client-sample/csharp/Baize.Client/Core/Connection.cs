using System;
using System.Collections.Generic;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>One connection to a node: its bytes, its limits, the node's clock, and whether it is alive.</summary>
    internal sealed class Connection
    {
        // A welcome or a goodbye is far smaller than this. The welcome then gives the real limit.
        private const long MaxFrameBeforeWelcome = 64 * 1024;
        private const ulong MaxServerTime = 1UL << 53;

        private readonly Scheduler _scheduler;
        private readonly Timing _timing;
        private readonly Request _ping = new() { Ping = new PingMessage() };
        private readonly HashSet<ulong> _unanswered = new();
        private ulong _lastId;

        // The node's clock read _serverTime when ours read _serverTimeAt.
        private long _serverTime;
        private TimeSpan _serverTimeAt;

        private TimeSpan _attemptDeadline;
        private TimeSpan _lastHeard;
        private TimeSpan _owingSince;

        // When the node was pinged for its silence, if nothing has come since.
        private TimeSpan? _pingedAt;

        public Connection(long number, KnownNode node, Scheduler scheduler, Timing timing)
        {
            Number = number;
            Node = node;
            _scheduler = scheduler;
            _timing = timing;
            _attemptDeadline = scheduler.Now + timing.ConnectTimeout;
        }

        public long Number { get; }

        public KnownNode Node { get; }

        public ByteQueue Input { get; } = new();

        public ByteQueue Output { get; } = new();

        public RateLimiter Rate { get; } = new();

        // The session's owner reports these three, and the next Advance acts on them.
        public bool HasOpened { get; set; }

        public bool HasNewInput { get; set; }

        public string? CloseReason { get; set; }

        /// <summary>The id of the hello, or 0 before that is sent.</summary>
        public ulong HelloId { get; private set; }

        /// <summary>The reply to the hello or to the latest renewal. It is empty until then.</summary>
        public Welcome Welcome { get; private set; } = new();

        public Limits Limits { get; private set; } = new();

        /// <summary>The node has welcomed the client, and the connection has not been lost since.</summary>
        public bool IsReady { get; set; }

        public bool HasNews => (HasOpened && HelloId == 0) || HasNewInput || CloseReason != null;

        public long MaxFrameSize => Limits.FrameBytes > 0 ? Limits.FrameBytes : MaxFrameBeforeWelcome;

        /// <summary>The node's clock, in milliseconds since 1970. It errs on the early side.</summary>
        public long ServerTime => _serverTime + (_scheduler.Now - _serverTimeAt).Ticks / TimeSpan.TicksPerMillisecond;

        /// <summary>Whether another request would still leave a place for a ping (R4).</summary>
        public bool HasRoom => _unanswered.Count - (IsPinging ? 1 : 0) < Math.Max(1, MaxUnanswered - 1);

        private bool IsPinging => _unanswered.Contains(_ping.Id);

        private long MaxUnanswered => Limits.RequestsInFlight > 0 ? Limits.RequestsInFlight : long.MaxValue;

        public bool Supports(Feature feature) => Welcome.Features.Contains(feature);

        public void SendHello(Hello hello)
        {
            HelloId = Send(new Request { Hello = hello });
            _attemptDeadline = _scheduler.Now + _timing.ConnectTimeout;
        }

        /// <summary>Gives the request the next id, and says whether it is then too large to send.</summary>
        public bool IsTooLarge(Request request)
        {
            request.Id = _lastId + 1;
            return Limits.RequestBytes > 0 && request.CalculateSize() > Limits.RequestBytes;
        }

        /// <summary>Writes a request, and returns the id that its reply will have.</summary>
        public ulong Send(Request request)
        {
            if (_unanswered.Count == 0)
            {
                _owingSince = _scheduler.Now;
            }
            request.Id = ++_lastId;
            _unanswered.Add(request.Id);
            Rate.CountRequest(_scheduler.Now);
            Frames.Write(request, Output);
            return request.Id;
        }

        /// <summary>Pings the node, unless a ping is on its way already.</summary>
        public void Ping()
        {
            if (!IsPinging)
            {
                Send(_ping);
            }
        }

        public void AnswerPing()
        {
            if (_unanswered.Count < MaxUnanswered)
            {
                Send(_ping);
            }
        }

        public void NoteInput()
        {
            HasNewInput = false;
            _lastHeard = _scheduler.Now;
            _pingedAt = null;
        }

        /// <summary>Learns from a reply. Returns false if it answers nothing that was asked.</summary>
        public bool NoteReply(Reply reply)
        {
            if (!_unanswered.Remove(reply.Id))
            {
                return false;
            }
            if (reply.Welcome != null)
            {
                Welcome = reply.Welcome;
                Limits = Welcome.Limits ?? new Limits();
                Rate.SetLimits(Limits);
                SetServerTime(Welcome.Time);
            }
            else if (reply.Pong != null)
            {
                SetServerTime(reply.Pong.Time);
            }
            else if (reply.Refusal?.Code == Code.RateLimited)
            {
                Rate.UseUpBurst(_scheduler.Now);
            }
            return true;
        }

        /// <summary>When <see cref="CheckAlive"/> has something to do.</summary>
        public TimeSpan NextCheck(bool knowsOtherNodes)
        {
            if (!IsReady)
            {
                return _attemptDeadline;
            }
            bool leaveEarly = knowsOtherNodes && !Node.WasLeftEarly;
            if (_pingedAt is TimeSpan pingedAt)
            {
                TimeSpan failover = leaveEarly ? _timing.FailoverTimeout : Timing.Forever;
                return pingedAt + Timing.Min(_timing.PingTimeout, failover);
            }
            TimeSpan due = _lastHeard + _timing.PingInterval;
            return leaveEarly && _unanswered.Count > 0
                ? Timing.Min(due, Timing.Max(_lastHeard, _owingSince) + _timing.Moment)
                : due;
        }

        /// <summary>Pings a quiet node. Returns why the connection must be given up, or null (C3, C4 and N4).</summary>
        public string? CheckAlive(bool knowsOtherNodes)
        {
            if (_scheduler.Now < NextCheck(knowsOtherNodes))
            {
                return null;
            }
            if (!IsReady)
            {
                return HelloId == 0 ? "the connection did not open in time" : "no welcome came in time";
            }
            if (_pingedAt != null)
            {
                Node.WasLeftEarly |= knowsOtherNodes;
                return "a ping was not answered in time";
            }
            Ping();
            _pingedAt = _scheduler.Now;
            return null;
        }

        private void SetServerTime(ulong time)
        {
            _serverTime = (long)Math.Min(time, MaxServerTime);
            _serverTimeAt = _scheduler.Now;
        }
    }
}
