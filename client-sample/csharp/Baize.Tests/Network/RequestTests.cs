using Baize.V1;
using Google.Protobuf;

namespace Baize.Tests.Network;

/// <summary>Every helper, against a server whose pages hold two rows, so that each list takes several.</summary>
public sealed class RequestTests : IDisposable
{
    private static readonly Zone Left = new("left", Shape.FromRectangle(0, 0, 10, 20));
    private static readonly Zone Right = new("right", Shape.FromCircle(30, 5, 8));

    private readonly Server _server = new("--max-page-size", "2");
    private readonly BaizeClient _client;

    public RequestTests()
    {
        _client = new BaizeClient(_server.Address());
        Accepted(_client.CreateTableAsync("t", [Left, Right], new Settings { RecordDays = 1 }));
    }

    public void Dispose()
    {
        _client.Dispose();
        _server.Dispose();
    }

    [Fact]
    public void Chips_are_placed_thrown_and_moved()
    {
        ulong placed = Accepted(_client.PlaceAsync("t", 2, 3, 25, radius: 1, owner: "ann", tag: "a")).Change.FirstId;
        Accepted(_client.ThrowAsync("t", "right", 50, radius: 2, owner: "bob", tag: "b"));
        Assert.Equal([(25ul, 1.0, "ann", "a", 1u), (50ul, 2.0, "bob", "b", 2u)],
            Chips().Select(chip => (chip.Value, chip.Radius, chip.Owner, chip.Tag, chip.Zone)));
        Assert.Equal((2, 3), (Chips()[0].X, Chips()[0].Y));

        Accepted(_client.MoveAsync("t", placed, 4, 15));
        Assert.Equal((placed, 4, 15), (Chips()[1].Id, Chips()[1].X, Chips()[1].Y));
    }

    [Fact]
    public void Chips_are_removed_by_id_by_filter_and_all_at_once()
    {
        PlaceRow("ann", "bob", "cat", "bob", "dan");

        Assert.Equal(2ul, Accepted(_client.RemoveAsync("t", [1, 3])).Change.RemovedCount);
        Assert.Equal([2ul, 4ul, 5ul], Chips().Select(chip => chip.Id));
        Accepted(_client.RemoveMatchingAsync("t", new Filter { Owner = "bob" }));
        Assert.Equal([5ul], Chips().Select(chip => chip.Id));
        Accepted(_client.RemoveAllAsync("t"));
        Assert.Empty(Chips());
    }

    [Fact]
    public void A_change_is_one_update_and_is_not_altered_by_its_options()
    {
        PlaceRow("ann", "bob");
        ulong before = Accepted(_client.GetSummaryAsync("t")).Sequence;
        var change = new Change
        {
            Remove = new Removal { Ids = { 1 } },
            Drops = { new Drop { Zone = "right", Radius = 1, Value = 7, Owner = "cat" } },
        };

        Reply reply = Accepted(_client.ChangeAsync("t", change, new CommandOptions { ReportStakes = true }));

        Assert.Equal(before + 1, reply.Sequence);
        Assert.Equal([("ann", 0ul), ("cat", 7ul)], reply.Change.Stakes.Select(stake => (stake.Owner, stake.Value)));
        Assert.False(change.ReportStakes);
    }

    [Fact]
    public void Zones_of_every_shape_are_set_and_removed()
    {
        Point[] outline = [new(50, 0), new(80, 0), new(80, 30), new(50, 30)];
        Point[] hole = [new(60, 10), new(70, 10), new(70, 20), new(60, 20)];
        Shape triangle = Shape.FromPolygon(new Point(0, 50), new Point(9, 50), new Point(0, 59));
        Accepted(_client.SetZonesAsync("t", [new("frame", Shape.FromRings(outline, hole)), new("corner", triangle)]));
        Accepted(_client.PlaceAsync("t", 55, 5, 1, radius: 1));
        Accepted(_client.PlaceAsync("t", 65, 15, 1, radius: 1));
        Accepted(_client.PlaceAsync("t", 2, 52, 1, radius: 1));
        Assert.Equal([3u, 0u, 4u], Chips().Select(chip => chip.Zone));

        Accepted(_client.RemoveZonesAsync("t", ["frame", "corner"]));

        Assert.Equal(new Rectangle { X = 0, Y = 0, Width = 10, Height = 20 }, Summary().Zones[0].Shape.Rect);
        Assert.Equal(new Circle { X = 30, Y = 5, Radius = 8 }, Summary().Zones[1].Shape.Circle);
        Assert.Equal(2, Summary().Zones.Count);
    }

    [Fact]
    public void Settings_are_replaced_with_or_without_the_zones()
    {
        Accepted(_client.ReplaceSettingsAsync("t", new Settings { Max = 10 }));
        Assert.Equal(2, Summary().Zones.Count);
        Refusal refusal = _client.Refused(_client.ThrowAsync("t", "left", 11, radius: 1, owner: "ann"));
        Assert.Equal((Code.OverMax, 10ul), (refusal.Code, refusal.Room));

        Accepted(_client.ReplaceSettingsAsync("t", new Settings(), [Right]));
        Assert.Equal("right", Assert.Single(Summary().Zones).Name);
        Accepted(_client.ReplaceSettingsAsync("t", new Settings(), []));
        Assert.Empty(Summary().Zones);
    }

    [Fact]
    public void Rounds_are_opened_sealed_announced_voided_and_listed()
    {
        PlaceRow("ann");
        ulong now = Accepted(_client.PingAsync()).Pong.Time;
        Reply opened = Accepted(_client.OpenRoundAsync("t", clear: true, timeLimit: TimeSpan.FromHours(1)));
        Assert.Equal((2ul, 1ul), (opened.Round, opened.Change.RemovedCount));
        Assert.InRange(opened.Change.Deadline - now, 3_600_000ul, 3_700_000ul);

        Accepted(_client.SealAsync("t"));
        Assert.Equal(Code.WrongRound, _client.Refused(_client.AnnounceAsync("t", 1, "left")).Code);
        Accepted(_client.AnnounceAsync("t", 2, "left"));
        Assert.Equal("left", _client.Refused(_client.VoidRoundAsync("t", 2)).Announced.Result);
        Assert.Equal(0ul, Accepted(_client.OpenRoundAsync("t")).Change.Deadline);
        Accepted(_client.VoidRoundAsync("t", 3));

        RoundPage page = Accepted(_client.ListRoundsAsync("t")).Rounds;
        Assert.Equal([(3ul, "", true), (2ul, "left", false), (1ul, "", true)],
            page.Rounds.Select(each => (each.Number, each.Result, each.Voided)));
    }

    [Fact]
    public void Allowances_are_granted_and_read()
    {
        Accepted(_client.ReplaceSettingsAsync("t", new Settings { Allowances = true }));
        ulong round = Accepted(_client.OpenRoundAsync("t", grants: [new() { Owner = "ann", Value = 5 }])).Round;
        Assert.Equal(5ul, Accepted(_client.GetAllowanceAsync("t", "ann")).Allowance.Value);

        Accepted(_client.GrantAllowancesAsync("t", round, [new() { Owner = "ann", Value = 8, Expected = 5 }]));

        Assert.Equal(8ul, Accepted(_client.GetAllowanceAsync("t", "ann")).Allowance.Value);
    }

    [Fact]
    public void Each_condition_refuses_a_command_for_which_it_does_not_hold()
    {
        Reply first = Accepted(_client.PlaceAsync("t", 5, 5, 1, radius: 1));
        Accepted(_client.PlaceAsync("t", 5.5, 5, 1, radius: 1));
        Accepted(_client.SealAsync("t"));
        Code RefusalOf(CommandOptions options) => _client.Refused(_client.RemoveAsync("t", [1], options)).Code;

        Assert.Equal(Code.WrongEpoch, RefusalOf(new CommandOptions { Epoch = first.Epoch + 1 }));
        Assert.Equal(Code.WrongRound, RefusalOf(new CommandOptions { Round = 2 }));
        Assert.Equal(Code.Sealed, RefusalOf(new CommandOptions { IfOpen = true }));
        Assert.Equal(Code.NotExposed, RefusalOf(new CommandOptions { IfExposed = true }));
        Accepted(_client.RemoveAsync("t", [2], new() { Epoch = first.Epoch, Round = 1, IfExposed = true }));
    }

    [Fact]
    public void A_key_of_the_games_own_applies_a_command_once()
    {
        var options = new CommandOptions { Key = "bet-1", FirstSent = Accepted(_client.PingAsync()).Pong.Time };
        Assert.False(Accepted(_client.ThrowAsync("t", "left", 5, radius: 1, options: options)).RepeatedKey);
        Assert.True(Accepted(_client.ThrowAsync("t", "left", 5, radius: 1, options: options)).RepeatedKey);
        Assert.Single(Chips());

        var ancient = new CommandOptions { Key = "bet-2", FirstSent = 1 };
        Assert.Equal(Code.KeyTooOld, _client.Finish(_client.SealAsync("t", ancient)).Refusal?.Code);
    }

    [Fact]
    public void A_note_reaches_a_watch_and_deleting_the_table_ends_it()
    {
        Watch watch = _client.Watch("t");
        var notes = new List<string>();
        Refusal end = null;
        watch.Updated += update => notes.Add(update.Note.ToStringUtf8());
        watch.Ended += reason => end = reason;
        _client.PollUntil(() => watch.IsLive);

        Accepted(_client.SealAsync("t", new CommandOptions { Note = ByteString.CopyFromUtf8("no more bets") }));
        Assert.NotNull(_client.Refused(_client.DeleteTableAsync("t", damaged: true)));
        Accepted(_client.DeleteTableAsync("t"));
        _client.PollUntil(() => end != null);

        Assert.Equal(["no more bets", ""], notes);
        Assert.Equal(Code.TableNotFound, end.Code);
    }

    [Fact]
    public void A_watch_holds_covered_chips_only_if_asked()
    {
        Accepted(_client.PlaceAsync("t", 5, 5, 1, radius: 1));
        Accepted(_client.PlaceAsync("t", 5, 5, 1, radius: 2));
        foreach ((bool includeCovered, int count) in new[] { (false, 1), (true, 2) })
        {
            Watch watch = _client.Watch("t", includeCovered);
            _client.AssertInStep(watch);
            Assert.Equal(count, watch.Mirror.Chips.Count);
        }
    }

    [Fact]
    public void Tables_are_listed_through_all_their_pages()
    {
        Array.ForEach(["c", "a", "d", "b"], name => Accepted(_client.CreateTableAsync(name)));

        TablePage page = Accepted(_client.ListTablesAsync()).Tables;

        Assert.Equal(["a", "b", "c", "d", "t"], page.Tables.Select(table => table.Name));
        Assert.Empty(page.NextPage);
    }

    [Fact]
    public void Chips_are_listed_and_hit_through_all_their_pages()
    {
        PlaceRow("ann", "bob", "ann", "bob", "ann");
        Accepted(_client.PlaceAsync("t", 30, 5, 1, radius: 1));
        IEnumerable<ulong> Ids(Task<Result> query) => Accepted(query).Chips.Chips.Select(chip => chip.Id);

        ChipPage all = Accepted(_client.ListChipsAsync("t")).Chips;
        Assert.Equal(["left", "right"], all.Zones.Select(zone => zone.Name));
        Assert.Empty(all.NextPage);
        Assert.Equal([1ul, 3ul, 5ul], Ids(_client.ListChipsAsync("t", new Filter { Owner = "ann" })));
        Assert.Equal([5ul, 6ul], Ids(_client.ListChipsAsync("t", states: [State.Exposed])));
        Assert.Equal([5ul, 4ul, 3ul, 2ul, 1ul], Ids(_client.HitAsync("t", Left.Shape)));
        Assert.Equal([1ul], Ids(_client.HitAsync("t", Shape.FromPoint(1.5, 5))));
    }

    [Fact]
    public void Totals_and_bets_are_listed_and_filtered_through_all_their_pages()
    {
        PlaceRow("ann", "bob", "cat");
        Accepted(_client.ThrowAsync("t", "right", 9, 1, "ann", options: new CommandOptions { Key = "k" }));
        Accepted(_client.SealAsync("t"));
        Accepted(_client.OpenRoundAsync("t"));
        Accepted(_client.RemoveAllAsync("t"));
        IEnumerable<string> Totals(Task<Result> query) => Accepted(query).Totals.Totals.Select(row => row.Owner);
        IEnumerable<string> Bets(Task<Result> query) => Accepted(query).Bets.Bets.Select(row => row.Owner);

        Assert.Empty(Totals(_client.GetTotalsAsync("t")));
        Assert.Equal(["ann", "bob", "cat", "ann"], Totals(_client.GetTotalsAsync("t", round: 1)));
        Assert.Equal(["ann"], Totals(_client.GetTotalsAsync("t", 1, zone: "right")));
        Assert.Empty(Totals(_client.GetTotalsAsync("t", 1, zone: "")));
        Assert.Equal(["bob"], Totals(_client.GetTotalsAsync("t", 1, owner: "bob")));
        Assert.Equal(["ann", "bob", "cat", "ann"], Bets(_client.ListBetsAsync("t", round: 1)));
        Assert.Equal(["cat"], Bets(_client.ListBetsAsync("t", 1, owner: "cat")));
        Assert.Equal(["ann"], Bets(_client.ListBetsAsync("t", 1, key: "k")));
    }

    [Fact]
    public void The_records_of_an_earlier_table_are_read_by_its_epoch()
    {
        PlaceRow("ann");
        ulong epoch = Accepted(_client.SealAsync("t")).Epoch;
        Accepted(_client.DeleteTableAsync("t"));
        Accepted(_client.CreateTableAsync("t"));

        Assert.Equal(epoch, Assert.Single(Accepted(_client.ListRoundsAsync("t", epoch)).Rounds.Rounds).Epoch);
        Assert.Equal(2, Accepted(_client.ListRoundsAsync("t", allEpochs: true)).Rounds.Rounds.Count);
        Assert.Equal("ann", Accepted(_client.ListBetsAsync("t", 1, epoch: epoch)).Bets.Bets[0].Owner);
        Assert.Equal("ann", Accepted(_client.GetTotalsAsync("t", 1, epoch: epoch)).Totals.Totals[0].Owner);
    }

    [Fact]
    public void Pages_are_read_one_by_one_until_the_game_has_enough()
    {
        PlaceRow("a", "b", "c", "d", "e");
        var query = new Request { Table = "t", ListChips = new ListChips { PageSize = 1 } };
        var owners = new List<string>();

        Accepted(_client.ReadPagesAsync(query, page =>
        {
            owners.AddRange(page.Chips.Chips.Select(chip => chip.Owner));
            return owners.Count < 3;
        }));

        Assert.Equal(["a", "b", "c"], owners);
        Assert.Empty(query.ListChips.Page);
        Assert.Throws<FormatException>(
            () => _client.Finish(_client.ReadPagesAsync(query, _ => throw new FormatException())));
    }

    [Fact]
    public void A_list_that_is_refused_ends_with_the_refusal() =>
        Assert.Equal(Code.TableNotFound, _client.Refused(_client.ListChipsAsync("missing")).Code);

    [Fact]
    public void Arguments_that_make_no_sense_are_thrown_back_at_once()
    {
        static string NameOfFault(Action call) => Assert.ThrowsAny<ArgumentException>(call).ParamName;

        Assert.Equal("timeLimit", NameOfFault(() => _client.OpenRoundAsync("t", timeLimit: TimeSpan.Zero)));
        Assert.Equal("timeLimit", NameOfFault(() => _client.OpenRoundAsync("t", timeLimit: TimeSpan.FromDays(50))));
        Assert.Equal("options", NameOfFault(() => _client.VoidRoundAsync("t", 1, new CommandOptions { Round = 2 })));
        Assert.Equal("query", NameOfFault(() => _client.ReadPagesAsync(new Request { Seal = new() }, _ => true)));
    }

    private Reply Accepted(Task<Result> task) => _client.Accepted(task);

    private Summary Summary() => Accepted(_client.GetSummaryAsync("t")).Summary;

    private List<Chip> Chips() => [.. Accepted(_client.ListChipsAsync("t")).Chips.Chips];

    // Each chip lies in the left zone, and overlaps the one before it.
    private void PlaceRow(params string[] owners)
    {
        for (int i = 0; i < owners.Length; i++)
        {
            Accepted(_client.PlaceAsync("t", 2 + i, 5, 1, radius: 1, owner: owners[i]));
        }
    }
}
