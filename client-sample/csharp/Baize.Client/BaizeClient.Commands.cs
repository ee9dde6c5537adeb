using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Baize.V1;

namespace Baize
{
    // The requests that change a table. Each is all or nothing, and makes one update.
    public sealed partial class BaizeClient
    {
        /// <summary>Makes a table, which is open and in round 1.</summary>
        public Task<Result> CreateTableAsync(
            string table, IEnumerable<Zone>? zones = null, Settings? settings = null, CommandOptions? options = null)
        {
            var body = new CreateTable { Zones = { zones ?? Array.Empty<Zone>() }, Settings = settings };
            return SendCommand(new Request { Table = table, CreateTable = body }, options);
        }

        /// <summary>Deletes a table with its chips. With <paramref name="damaged"/>, gives up a damaged one.</summary>
        public Task<Result> DeleteTableAsync(string table, bool damaged = false, CommandOptions? options = null) =>
            SendCommand(new Request { Table = table, DeleteTable = new DeleteTable { Damaged = damaged } }, options);

        /// <summary>Adds zones, or replaces those of the same names.</summary>
        public Task<Result> SetZonesAsync(string table, IEnumerable<Zone> zones, CommandOptions? options = null) =>
            SendCommand(new Request { Table = table, SetZones = new SetZones { Zones = { zones } } }, options);

        /// <summary>Removes zones, and leaves their chips on the table.</summary>
        public Task<Result> RemoveZonesAsync(string table, IEnumerable<string> names, CommandOptions? options = null) =>
            SendCommand(new Request { Table = table, RemoveZones = new RemoveZones { Names = { names } } }, options);

        /// <summary>Replaces all the settings, and all the zones too unless <paramref name="zones"/> is null.</summary>
        public Task<Result> ReplaceSettingsAsync(
            string table, Settings settings, IEnumerable<Zone>? zones = null, CommandOptions? options = null)
        {
            var body = new ReplaceSettings
            {
                Settings = settings,
                ReplaceZones = zones != null,
                Zones = { zones ?? Array.Empty<Zone>() },
            };
            return SendCommand(new Request { Table = table, ReplaceSettings = body }, options);
        }

        /// <summary>
        /// Drops a chip with its centre at (x, y). Its id comes in <c>Reply.Change.FirstId</c>. Leave the radius out
        /// on a table with denominations, and the owner if the client is a player.
        /// </summary>
        public Task<Result> PlaceAsync(
            string table, double x, double y, ulong value, double radius = 0, string owner = "", string tag = "",
            CommandOptions? options = null)
        {
            var drop = new Drop { At = new Point(x, y), Value = value, Radius = radius, Owner = owner, Tag = tag };
            return SendChange(table, new Change { Drops = { drop } }, options);
        }

        /// <summary>Like <see cref="PlaceAsync"/>, but the server picks a random spot in the zone.</summary>
        public Task<Result> ThrowAsync(
            string table, string zone, ulong value, double radius = 0, string owner = "", string tag = "",
            CommandOptions? options = null)
        {
            var drop = new Drop { Zone = zone, Value = value, Radius = radius, Owner = owner, Tag = tag };
            return SendChange(table, new Change { Drops = { drop } }, options);
        }

        /// <summary>Lifts a chip and drops it on top at (x, y). It keeps its id.</summary>
        public Task<Result> MoveAsync(string table, ulong id, double x, double y, CommandOptions? options = null) =>
            SendChange(table, new Change { Moves = { new Move { Id = id, To = new Point(x, y) } } }, options);

        /// <summary>Removes chips by their ids. <c>Reply.Change</c> totals them by zone and owner.</summary>
        public Task<Result> RemoveAsync(string table, IEnumerable<ulong> ids, CommandOptions? options = null) =>
            SendChange(table, new Change { Remove = new Removal { Ids = { ids } } }, options);

        /// <summary>Removes the chips that match every field that is set in the filter.</summary>
        public Task<Result> RemoveMatchingAsync(string table, Filter filter, CommandOptions? options = null) =>
            SendChange(table, new Change { Remove = new Removal { Matching = filter } }, options);

        /// <summary>Removes every chip.</summary>
        public Task<Result> RemoveAllAsync(string table, CommandOptions? options = null) =>
            SendChange(table, new Change { Remove = new Removal { All = true } }, options);

        /// <summary>Removes, then moves, then drops any number of chips, as one update.</summary>
        public Task<Result> ChangeAsync(string table, Change change, CommandOptions? options = null) =>
            SendChange(table, (change ?? throw new ArgumentNullException(nameof(change))).Clone(), options);

        /// <summary>Starts the next round, whose number comes in <c>Reply.Round</c>, and opens betting.</summary>
        /// <param name="table">The table's name.</param>
        /// <param name="clear">Whether to remove every chip first.</param>
        /// <param name="timeLimit">The server seals the round after this long, at <c>Reply.Change.Deadline</c>.</param>
        /// <param name="grants">The allowances for the new round, on a table that has them.</param>
        /// <param name="options">Conditions, a key or a note.</param>
        public Task<Result> OpenRoundAsync(
            string table, bool clear = false, TimeSpan? timeLimit = null, IEnumerable<AllowanceGrant>? grants = null,
            CommandOptions? options = null)
        {
            double milliseconds = Math.Ceiling(timeLimit?.TotalMilliseconds ?? 0);
            if (timeLimit != null && (milliseconds < 1 || milliseconds > uint.MaxValue))
            {
                throw new ArgumentOutOfRangeException(
                    nameof(timeLimit), timeLimit, "A time limit must be from 1 ms to 49 days, or null for none.");
            }

            var body = new OpenRound
            {
                Clear = clear,
                Milliseconds = (uint)milliseconds,
                Grants = { grants ?? Array.Empty<AllowanceGrant>() },
            };
            return SendCommand(new Request { Table = table, OpenRound = body }, options);
        }

        /// <summary>Sets how much owners may stake in a round, which must be open.</summary>
        public Task<Result> GrantAllowancesAsync(
            string table, ulong round, IEnumerable<AllowanceGrant> grants, CommandOptions? options = null)
        {
            var body = new GrantAllowances { Grants = { grants } };
            return SendInRound(new Request { Table = table, GrantAllowances = body }, round, options);
        }

        /// <summary>Ends betting, and keeps the totals as they stand for <see cref="GetTotalsAsync"/>.</summary>
        public Task<Result> SealAsync(string table, CommandOptions? options = null) =>
            SendCommand(new Request { Table = table, Seal = new Seal() }, options);

        /// <summary>Gives a sealed round its result. If it has another, <c>Refusal.Announced</c> holds that.</summary>
        public Task<Result> AnnounceAsync(string table, ulong round, string result, CommandOptions? options = null) =>
            SendInRound(new Request { Table = table, Announce = new Announce { Result = result } }, round, options);

        /// <summary>Makes a round void, and seals it if it is open.</summary>
        public Task<Result> VoidRoundAsync(string table, ulong round, CommandOptions? options = null) =>
            SendInRound(new Request { Table = table, Announce = new Announce { Voided = true } }, round, options);

        private Task<Result> SendChange(string table, Change change, CommandOptions? options) =>
            SendCommand(new Request { Table = table, Change = change }, options);

        private Task<Result> SendCommand(Request request, CommandOptions? options)
        {
            options?.ApplyTo(request);
            return SendAsync(request);
        }

        private Task<Result> SendInRound(Request request, ulong round, CommandOptions? options)
        {
            if (options != null && options.Round != 0 && options.Round != round)
            {
                throw new ArgumentException(
                    $"The command is for round {round}, but its options name round {options.Round}.", nameof(options));
            }

            options?.ApplyTo(request);
            request.Conditions ??= new Conditions();
            request.Conditions.Round = round;
            return SendAsync(request);
        }
    }
}
