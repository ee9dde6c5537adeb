using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Baize.V1;

namespace Baize
{
    // The requests that change nothing. Those that list something read every page, and give one joined reply.
    public sealed partial class BaizeClient
    {
        /// <summary>Asks for the server's time, which comes in <c>Reply.Pong</c>.</summary>
        public Task<Result> PingAsync() => SendAsync(new Request { Ping = new PingMessage() });

        /// <summary>Gets a table's round, settings, counts, zones and totals, in <c>Reply.Summary</c>.</summary>
        public Task<Result> GetSummaryAsync(string table) =>
            SendAsync(new Request { Table = table, GetSummary = new GetSummary() });

        /// <summary>Gets an owner's allowance, in <c>Reply.Allowance</c>. A player may leave the owner out.</summary>
        public Task<Result> GetAllowanceAsync(string table, string owner = "") =>
            SendAsync(new Request { Table = table, GetAllowance = new GetAllowance { Owner = owner } });

        /// <summary>Lists all the tables by name, in <c>Reply.Tables</c>.</summary>
        public Task<Result> ListTablesAsync() => ReadAllPages(new Request { ListTables = new ListTables() });

        /// <summary>Lists chips bottom first, in <c>Reply.Chips</c>: all, or those of a filter and of states.</summary>
        public Task<Result> ListChipsAsync(string table, Filter? filter = null, IEnumerable<State>? states = null)
        {
            var body = new ListChips { Filter = filter, States = { states ?? Array.Empty<State>() } };
            return ReadAllPages(new Request { Table = table, ListChips = body });
        }

        /// <summary>Lists the chips that a shape touches, topmost first, in <c>Reply.Chips</c>.</summary>
        public Task<Result> HitAsync(string table, Shape probe) =>
            ReadAllPages(new Request { Table = table, Hit = new Hit { Probe = probe } });

        /// <summary>Lists the stakes by zone and owner, in <c>Reply.Totals</c>.</summary>
        /// <param name="table">The table's name.</param>
        /// <param name="round">As they stood when this round was sealed. 0 means now.</param>
        /// <param name="zone">Only those of this zone. An empty name means the chips that count for none.</param>
        /// <param name="owner">Only those of this owner.</param>
        /// <param name="epoch">The round's epoch. 0 means the newest table of this name.</param>
        public Task<Result> GetTotalsAsync(
            string table, ulong round = 0, string? zone = null, string? owner = null, ulong epoch = 0)
        {
            var body = new GetTotals { Round = round, Epoch = epoch };
            if (zone != null)
            {
                body.Zone = zone;
            }

            if (owner != null)
            {
                body.Owner = owner;
            }

            return ReadAllPages(new Request { Table = table, GetTotals = body });
        }

        /// <summary>Lists the rounds on record, newest first, in <c>Reply.Rounds</c>.</summary>
        /// <param name="table">The table's name.</param>
        /// <param name="epoch">Only the rounds of this epoch. 0 means the newest table of this name.</param>
        /// <param name="allEpochs">Also the rounds of earlier tables of this name.</param>
        public Task<Result> ListRoundsAsync(string table, ulong epoch = 0, bool allEpochs = false)
        {
            var body = new ListRounds { Epoch = epoch, AllEpochs = allEpochs };
            return ReadAllPages(new Request { Table = table, ListRounds = body });
        }

        /// <summary>Lists one round's bets, oldest first, in <c>Reply.Bets</c>.</summary>
        /// <param name="table">The name of a table whose settings have <c>RecordDays</c>.</param>
        /// <param name="round">0 means the last round.</param>
        /// <param name="owner">Only the bets of this owner.</param>
        /// <param name="key">Only the bets that were made under this key.</param>
        /// <param name="epoch">The round's epoch. 0 means the newest table of this name.</param>
        public Task<Result> ListBetsAsync(
            string table, ulong round = 0, string? owner = null, string? key = null, ulong epoch = 0)
        {
            var body = new ListBets { Round = round, Epoch = epoch };
            if (owner != null)
            {
                body.Owner = owner;
            }

            if (key != null)
            {
                body.Key = key;
            }

            return ReadAllPages(new Request { Table = table, ListBets = body });
        }

        /// <summary>Reads a list page by page, for one that is too long to hold or whose start is enough.</summary>
        /// <param name="query">A request that lists something. It may set a page size.</param>
        /// <param name="onPage">Gets each page, and returns whether to go on. The task throws what this throws.</param>
        /// <returns>The result of the last page that was asked for.</returns>
        /// <exception cref="ArgumentException">The request is not one that has pages.</exception>
        public Task<Result> ReadPagesAsync(Request query, Func<Reply, bool> onPage)
        {
            CheckUsable();
            return PageReader.ReadEach(
                _session,
                query ?? throw new ArgumentNullException(nameof(query)),
                onPage ?? throw new ArgumentNullException(nameof(onPage)));
        }

        private Task<Result> ReadAllPages(Request query)
        {
            CheckUsable();
            return PageReader.ReadAll(_session, query);
        }
    }
}
