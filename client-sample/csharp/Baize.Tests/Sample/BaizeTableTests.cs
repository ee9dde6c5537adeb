using Baize.Samples;
using Baize.Tests.Network;
using Baize.V1;
using StandIn;
using UnityEngine;

namespace Baize.Tests.Sample;

/// <summary>Runs the sample's MonoBehaviour on the stand-in for Unity, against a real server.</summary>
public sealed class BaizeTableTests : IDisposable
{
    private const float Flight = 1;
    private const float SpriteWidth = 4;

    private readonly Server _server = new("--store", "memory");
    private readonly BaizeClient _dealer;
    private readonly BaizeTable _table = new GameObject("Table").AddComponent<BaizeTable>();

    public BaizeTableTests()
    {
        _dealer = new BaizeClient(_server.Address());
        _dealer.Accepted(_dealer.CreateTableAsync(
            "t",
            [new Zone("felt", Shape.FromRectangle(0, 0, 40, 40))],
            new Settings { Denominations = { new Denomination { Value = 25, Radius = 6 } } }));
        _dealer.Accepted(_dealer.PlaceAsync("t", 10, 20, value: 25));

        _table.address = _server.Address();
        _table.table = "t";
        _table.chipSprite = Engine.NewSprite(SpriteWidth);
        _table.flightSeconds = Flight;
        Engine.Start(_table);
        WaitFor(() => Shown.Count == 1);
    }

    private List<SpriteRenderer> Shown =>
        [.. Engine.Renderers(_table).Where(sprite => sprite.enabled).OrderBy(sprite => sprite.sortingOrder)];

    private IEnumerable<(float, float)> Places =>
        Shown.Select(sprite => (sprite.transform.localPosition.x, -sprite.transform.localPosition.y));

    public void Dispose()
    {
        Engine.Destroy(_table);
        _dealer.Dispose();
        _server.Dispose();
    }

    [Fact]
    public void A_chip_of_the_snapshot_lies_in_its_place_at_its_size()
    {
        Assert.Equal([(10f, 20f)], Places);
        Assert.Equal(12, Shown[0].transform.localScale.x * SpriteWidth);
        Assert.Same(_table.chipSprite, Shown[0].sprite);
    }

    [Fact]
    public void A_chip_goes_when_the_one_that_buries_it_has_landed_and_its_sprite_is_used_again()
    {
        for (int drop = 0; drop < 3; drop++)
        {
            _dealer.Accepted(_dealer.PlaceAsync("t", 10, 20, value: 25));
            WaitFor(() => Shown.Count == 2);
            Engine.Frame(_table, 0.75f * Flight);
            Assert.Equal((10f, 20f), Places.First());
            Assert.NotEqual((10f, 20f), Places.Last());
            Engine.Frame(_table, 0.25f * Flight);
            Assert.Equal([(10f, 20f)], Places);
        }
        Assert.Equal(2, Engine.Renderers(_table).Count());
    }

    [Fact]
    public void Throw_bets_on_the_zone()
    {
        _table.Throw("felt");
        WaitFor(() => Shown.Count == 2);
        Assert.Equal(50UL, _dealer.Accepted(_dealer.GetSummaryAsync("t")).Summary.Totals.Single().Value);
    }

    [Fact]
    public void After_random_changes_to_chips_in_the_air_the_sprites_come_to_rest_on_the_visible_chips()
    {
        var random = new Random(1);
        List<ulong> ids = [1];
        for (int step = 0; step < 400; step++)
        {
            // The few spots make chips bury each other often, and the newest chips are those still in the air.
            (double x, double y) = (4 * random.Next(4), 4 * random.Next(4));
            ulong id = ids[^(1 + random.Next(Math.Min(ids.Count, 8)))];
            switch (random.Next(4))
            {
                case 0:
                    _dealer.Accepted(_dealer.MoveAsync("t", id, x, y));
                    break;
                case 1 when ids.Count > 1:
                    _dealer.Accepted(_dealer.RemoveAsync("t", [id]));
                    ids.Remove(id);
                    break;
                default:
                    ids.Add(_dealer.Accepted(_dealer.PlaceAsync("t", x, y, value: 25)).Change.FirstId);
                    break;
            }
            Engine.Frame(_table, 0.1f * Flight);
        }

        Reply visible = _dealer.Accepted(_dealer.ListChipsAsync("t", states: [State.Exposed, State.Partial]));
        Assert.InRange(visible.Chips.Chips.Count, 2, ids.Count - 1);
        WaitFor(() => Places.SequenceEqual(visible.Chips.Chips.Select(chip => ((float)chip.X, (float)chip.Y))), Flight);
    }

    // By default no time passes in the game meanwhile, so chips stay where they are in the air.
    private void WaitFor(Func<bool> condition, float secondsPerFrame = 0) => _dealer.PollUntil(() =>
    {
        Engine.Frame(_table, secondsPerFrame);
        return condition();
    });
}
