using System;
using System.Linq;
using System.Threading.Tasks;
using Baize.V1;

namespace Baize.Rounds
{
    /// <summary>
    /// Opens rounds, bets in them, seals them and announces a result. It prints a line of JSON for each bet, round and
    /// snapshot. A bet's value is its serial number, so the server's record shows any that was lost or repeated.
    /// </summary>
    internal sealed class Dealer
    {
        private const int HandfulsPerRound = 12;
        private const int BetsPerHandful = 8;
        private const double ChipRadius = 18;

        private readonly BaizeClient _client;
        private readonly Watch _watch;
        private ulong _lastBet;

        public Dealer(BaizeClient client, string table)
        {
            _client = client;
            _watch = client.Watch(table);
            _watch.Snapshot += () => Console.WriteLine("{\"event\": \"snapshot\"}");
        }

        public async Task PlayAsync(Func<bool> shouldStop)
        {
            Reply summary = Accepted(await _client.GetSummaryAsync(_watch.Table));
            string[] zones = summary.Summary.Zones.Select(zone => zone.Name).ToArray();
            while (!shouldStop())
            {
                await PlayRoundAsync(zones);
            }
        }

        private static Reply Accepted(Result result) =>
            result.Outcome == Outcome.Accepted ? result.Reply : throw new InvalidOperationException(result.ToString());

        private async Task PlayRoundAsync(string[] zones)
        {
            Reply opened = Accepted(await _client.OpenRoundAsync(_watch.Table, clear: true));
            var inThisRound = new CommandOptions { Epoch = opened.Epoch, Round = opened.Round, IfOpen = true };
            for (int handful = 0; handful < HandfulsPerRound; handful++)
            {
                await Task.WhenAll(Enumerable.Range(0, BetsPerHandful)
                    .Select(index => BetAsync(zones[index % zones.Length], inThisRound)));
            }
            Accepted(await _client.SealAsync(_watch.Table, inThisRound));
            Accepted(await _client.AnnounceAsync(_watch.Table, opened.Round, zones[0]));
            await CheckMirrorAsync();
        }

        private async Task BetAsync(string zone, CommandOptions options)
        {
            ulong value = ++_lastBet;
            Reply reply = Accepted(
                await _client.ThrowAsync(_watch.Table, zone, value, ChipRadius, owner: "ann", options: options));
            Console.WriteLine(
                $"{{\"event\": \"bet\", \"round\": {options.Round}, \"zone\": \"{zone}\", \"value\": {value}, "
                + $"\"repeated\": {(reply.RepeatedKey ? "true" : "false")}}}");
        }

        private async Task CheckMirrorAsync()
        {
            Mirror mirror = _watch.Mirror;
            Reply reply;
            do
            {
                // A reply can come before the updates that it speaks of.
                reply = Accepted(await _client.GetSummaryAsync(_watch.Table));
            }
            while (mirror.Sequence < reply.Sequence);

            Summary summary = reply.Summary;
            if (mirror.Checksum != summary.Checksum || !mirror.Counts.Equals(summary.Counts)
                || !mirror.Round.Equals(summary.Round) || !mirror.Totals.SequenceEqual(summary.Totals))
            {
                throw new InvalidOperationException($"The mirror differs from the table at update {reply.Sequence}.");
            }
            Console.WriteLine(
                $"{{\"event\": \"round\", \"sequence\": {mirror.Sequence}, \"checksum\": {mirror.Checksum}, "
                + $"\"chips\": [{string.Join(", ", mirror.Chips.Select(chip => chip.Id))}]}}");
        }
    }
}
