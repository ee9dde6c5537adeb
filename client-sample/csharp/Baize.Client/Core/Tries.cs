using System;
using System.Collections.Generic;
using System.Linq;
using Baize.V1;

namespace Baize.Core
{
    /// <summary>
    /// The tries of one command: the key that the next one carries, and what is known of the earlier ones. This is
    /// what keeps a bet from being applied twice, or being reported as refused when it was applied.
    /// </summary>
    internal sealed class Tries
    {
        private const long MaxMarginMilliseconds = 1000;

        private readonly CommandKey _key;
        private readonly bool _keyIsOurs;

        // The nodes whose connections were lost with a try, each with its count of welcomes at that time.
        private Dictionary<KnownNode, long>? _lostAt;
        private bool _droppedTime;

        // These describe the latest try or, once the command is in doubt, the try that put it in doubt.
        private string _subject = "";
        private TimeSpan _sentAt;
        private long _sentAtServerTime;
        private uint _keyMilliseconds;

        /// <summary>Gives the command a key, unless it has one of the user's (K1).</summary>
        public Tries(Request command, string clientName, ulong counter)
        {
            _keyIsOurs = command.Key == null;
            _key = command.Key ??= new CommandKey { Name = clientName, Counter = counter };
        }

        /// <summary>A try may have been applied.</summary>
        public bool IsInDoubt { get; private set; }

        /// <summary>From this time on, another try would not be safe (K3, K4 and K5).</summary>
        public TimeSpan SafeUntil =>
            !IsInDoubt || _key.FirstSent != 0 ? TimeSpan.MaxValue
            : _droppedTime ? _sentAt
            : _sentAt + TimeSpan.FromMilliseconds(_keyMilliseconds / 2);

        public static bool IsCommand(Request request) => request.BodyCase
            is Request.BodyOneofCase.Change
            or Request.BodyOneofCase.CreateTable
            or Request.BodyOneofCase.DeleteTable
            or Request.BodyOneofCase.SetZones
            or Request.BodyOneofCase.RemoveZones
            or Request.BodyOneofCase.OpenRound
            or Request.BodyOneofCase.Seal
            or Request.BodyOneofCase.ReplaceSettings
            or Request.BodyOneofCase.GrantAllowances
            or Request.BodyOneofCase.Announce;

        /// <summary>Returns why the command must not be sent on this connection, or null if it may be.</summary>
        public string? WhyUnsafe(Connection connection, TimeSpan now)
        {
            if (!IsInDoubt)
            {
                return null;
            }
            if (connection.Welcome.Subject != _subject)
            {
                return "the token now has another subject";
            }
            if (_key.FirstSent != 0)
            {
                return _keyIsOurs && !connection.Supports(Feature.TimedKeys) ? "the server takes no timed keys" : null;
            }

            // A phone's clock may stand still while it sleeps, so the server's clock is asked as well as ours.
            double passed = Math.Max((now - _sentAt).TotalMilliseconds, connection.ServerTime - _sentAtServerTime);
            uint keyTime = Math.Min(_keyMilliseconds, connection.Limits.KeyMilliseconds);
            return now >= SafeUntil || passed >= keyTime / 2 ? "the server may have forgotten its key" : null;
        }

        /// <summary>Fills in the key for a try on this connection (K1 to K3).</summary>
        public void Prepare(Connection connection, TimeSpan now, ulong lowestUnanswered)
        {
            if (_keyIsOurs)
            {
                _key.LowestUnanswered = lowestUnanswered;
            }
            if (IsInDoubt)
            {
                return;
            }
            _subject = connection.Welcome.Subject;
            _sentAt = now;
            _sentAtServerTime = connection.ServerTime;
            _keyMilliseconds = connection.Limits.KeyMilliseconds;
            if (_keyIsOurs)
            {
                long margin = Math.Min(MaxMarginMilliseconds, _keyMilliseconds / 10);
                bool timed = connection.Supports(Feature.TimedKeys) && !_droppedTime;
                _key.FirstSent = timed ? (ulong)Math.Max(1, _sentAtServerTime - margin) : 0;
            }
        }

        /// <summary>Notes that a try's connection was lost before its reply came.</summary>
        public void Lost(KnownNode node)
        {
            IsInDoubt = true;
            _lostAt ??= new Dictionary<KnownNode, long>();
            _lostAt[node] = node.Welcomes;
        }

        /// <summary>Notes a refusal. Returns true if it calls for another try, even if it is not retryable.</summary>
        public bool Refused(Refusal refusal)
        {
            if (refusal.Code == Code.OutcomeUnknown)
            {
                IsInDoubt = true;
                return true;
            }
            if (refusal.Code == Code.KeyTooOld && _keyIsOurs && !IsInDoubt && !_droppedTime)
            {
                _droppedTime = true;
                return true;
            }
            return false;
        }

        /// <summary>Whether this refusal shows that no try has been applied, or will be (O1 and O2).</summary>
        public bool IsSettledBy(Refusal refusal) =>
            !IsInDoubt ||
            refusal.Settles == Settles.ForGood ||
            (refusal.Settles == Settles.SoFar && (_lostAt == null || _lostAt.All(at => at.Key.Welcomes > at.Value)));
    }
}
