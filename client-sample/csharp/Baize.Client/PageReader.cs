using System;
using System.Linq;
using System.Threading.Tasks;
using Baize.Core;
using Baize.V1;
using Google.Protobuf;

namespace Baize
{
    /// <summary>
    /// Sends a query again for each page of its list. It uses callbacks rather than await, so that it stays on the
    /// polling thread whatever the synchronization context is.
    /// </summary>
    internal sealed class PageReader
    {
        private readonly TaskCompletionSource<Result> _completion = new();
        private readonly Session _session;
        private readonly Request _query;
        private readonly Action<ByteString> _setPage;
        private readonly Func<Reply, bool> _onPage;
        private readonly Reply? _joined;

        private PageReader(Session session, Request query, Func<Reply, bool> onPage, Reply? joined)
        {
            _session = session;
            _query = query.Clone();
            _setPage = PageSetter(_query);
            _onPage = onPage;
            _joined = joined;
        }

        /// <summary>Hands over each page until one is declined, and ends with the result of the last.</summary>
        public static Task<Result> ReadEach(Session session, Request query, Func<Reply, bool> onPage) =>
            new PageReader(session, query, onPage, joined: null).Start();

        /// <summary>Ends with one reply that holds every page's rows, or with the first page that fails.</summary>
        public static Task<Result> ReadAll(Session session, Request query)
        {
            var joined = new Reply();
            return new PageReader(session, query, page => Join(joined, page), joined).Start();
        }

        private Task<Result> Start()
        {
            _session.Send(_query, OnResult);
            return _completion.Task;
        }

        private void OnResult(Result result)
        {
            if (result.Outcome != Outcome.Accepted)
            {
                _completion.SetResult(result);
                return;
            }

            ByteString next = NextPage(result.Reply);
            bool wantsMore;
            try
            {
                wantsMore = _onPage(result.Reply);
            }
            catch (Exception exception)
            {
                _completion.SetException(exception);
                return;
            }

            if (wantsMore && !next.IsEmpty)
            {
                _setPage(next);
                _session.Send(_query, OnResult);
            }
            else
            {
                _completion.SetResult(_joined == null ? result : new Result(Outcome.Accepted, _joined));
            }
        }

        private static bool Join(Reply joined, Reply page)
        {
            // Merging appends the rows. The rest of the reply, such as the sequence number, becomes the later page's.
            ClearNextPage(page);
            joined.MergeFrom(page);
            if (joined.Chips != null)
            {
                // Each page of chips lists the zones that it touches, so several pages may list the same zone.
                Zone[] zones = joined.Chips.Zones.GroupBy(zone => zone.Number, (_, copies) => copies.Last())
                    .OrderBy(zone => zone.Number).ToArray();
                joined.Chips.Zones.Clear();
                joined.Chips.Zones.Add(zones);
            }

            return true;
        }

        private static Action<ByteString> PageSetter(Request query) => query.BodyCase switch
        {
            Request.BodyOneofCase.ListTables => page => query.ListTables.Page = page,
            Request.BodyOneofCase.ListChips => page => query.ListChips.Page = page,
            Request.BodyOneofCase.Hit => page => query.Hit.Page = page,
            Request.BodyOneofCase.GetTotals => page => query.GetTotals.Page = page,
            Request.BodyOneofCase.ListRounds => page => query.ListRounds.Page = page,
            Request.BodyOneofCase.ListBets => page => query.ListBets.Page = page,
            _ => throw new ArgumentException($"A request of the kind {query.BodyCase} has no pages.", nameof(query)),
        };

        private static ByteString NextPage(Reply reply) =>
            reply.Tables?.NextPage ?? reply.Chips?.NextPage ?? reply.Totals?.NextPage ?? reply.Rounds?.NextPage
            ?? reply.Bets?.NextPage ?? ByteString.Empty;

        private static void ClearNextPage(Reply reply)
        {
            switch (reply.ResultCase)
            {
                case Reply.ResultOneofCase.Tables:
                    reply.Tables.NextPage = ByteString.Empty;
                    break;
                case Reply.ResultOneofCase.Chips:
                    reply.Chips.NextPage = ByteString.Empty;
                    break;
                case Reply.ResultOneofCase.Totals:
                    reply.Totals.NextPage = ByteString.Empty;
                    break;
                case Reply.ResultOneofCase.Rounds:
                    reply.Rounds.NextPage = ByteString.Empty;
                    break;
                case Reply.ResultOneofCase.Bets:
                    reply.Bets.NextPage = ByteString.Empty;
                    break;
            }
        }
    }
}
