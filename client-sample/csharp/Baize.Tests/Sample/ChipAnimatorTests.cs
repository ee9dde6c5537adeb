using Baize.Samples;
using Baize.V1;

namespace Baize.Tests.Sample;

public sealed class ChipAnimatorTests
{
    private const double Flight = 1;

    private readonly ChipAnimator _animator = new(handX: 0, handY: 100);

    private IEnumerable<ulong> Ids => _animator.Chips.Select(chip => chip.Id);

    [Fact]
    public void A_dropped_chip_flies_from_the_hand_to_its_place()
    {
        _animator.Apply(new Update { Dropped = { Chip(1, x: 40) } }, Flight);
        Assert.Equal((0, 100), Place(1));
        _animator.Advance(0.5);
        Assert.Equal((30, 25), Place(1));
        _animator.Advance(7);
        Assert.Equal((40, 0), Place(1));
    }

    [Fact]
    public void A_moved_chip_flies_from_where_it_is_and_goes_on_top()
    {
        _animator.Reset([Chip(1, x: 8), Chip(2)]);
        _animator.Apply(new Update { Moved = { Chip(1, x: 40, z: 3) } }, Flight);
        Assert.Equal([2, 1], Ids);
        Assert.Equal((8, 0), Place(1));
        _animator.Advance(Flight);
        Assert.Equal((40, 0), Place(1));
    }

    [Fact]
    public void A_covered_chip_stays_until_the_chip_that_buries_it_has_landed()
    {
        _animator.Reset([Chip(1)]);
        _animator.Apply(DropOnto(1, id: 2), Flight);
        _animator.Advance(0.75);
        Assert.Equal([1, 2], Ids);
        _animator.Advance(0.25);
        Assert.Equal([2], Ids);
    }

    [Fact]
    public void Each_chip_of_a_stack_goes_when_the_next_one_lands()
    {
        _animator.Reset([Chip(1)]);
        _animator.Apply(DropOnto(1, id: 2), Flight);
        _animator.Advance(0.5);
        _animator.Apply(DropOnto(2, id: 3), Flight);
        _animator.Advance(0.5);
        Assert.Equal([2, 3], Ids);
        _animator.Advance(0.5);
        Assert.Equal([3], Ids);
    }

    [Fact]
    public void A_chip_that_is_buried_in_its_own_update_still_flies()
    {
        Chip lower = Chip(1);
        lower.State = State.Covered;
        _animator.Apply(
            new Update { Dropped = { lower, Chip(2) }, Covered = { new Burial { Id = 1, By = 2 } } }, Flight);
        _animator.Advance(0.5);
        Assert.Equal([1, 2], Ids);
        _animator.Advance(0.5);
        Assert.Equal([2], Ids);
    }

    [Fact]
    public void A_chip_stays_if_it_is_uncovered_before_its_burial()
    {
        _animator.Reset([Chip(1)]);
        _animator.Apply(DropOnto(1, id: 2), Flight);
        _animator.Apply(new Update { Removed = { 2 }, Uncovered = { Chip(1) } }, Flight);
        _animator.Advance(7);
        Assert.Equal([1], Ids);
    }

    [Fact]
    public void A_chip_that_stays_covered_goes_though_the_one_that_buried_it_never_lands()
    {
        _animator.Reset([Chip(1)]);
        _animator.Apply(DropOnto(1, id: 2), Flight);
        _animator.Apply(DropOnto(2, id: 3), Flight);
        _animator.Apply(new Update { Removed = { 2 } }, Flight);
        _animator.Advance(Flight);
        Assert.Equal([3], Ids);
    }

    [Fact]
    public void An_uncovered_chip_appears_in_its_place_beneath_later_chips()
    {
        _animator.Reset([Chip(1), Chip(3), Chip(4)]);
        _animator.Apply(new Update { Removed = { 4, 99 }, Uncovered = { Chip(2, x: 5) } }, Flight);
        Assert.Equal([1, 2, 3], Ids);
        Assert.Equal((5, 0), Place(2));
    }

    [Fact]
    public void An_update_with_no_flight_takes_effect_in_the_same_frame()
    {
        _animator.Reset([Chip(1)]);
        _animator.Apply(DropOnto(1, id: 2), flightSeconds: 0);
        _animator.Advance(0);
        Assert.Equal([2], Ids);
        Assert.Equal((0, 0), Place(2));
    }

    [Fact]
    public void Clearing_and_a_snapshot_each_take_away_the_chips_in_the_air()
    {
        _animator.Apply(new Update { Dropped = { Chip(1) } }, Flight);
        _animator.Apply(new Update { Cleared = true, Dropped = { Chip(2) } }, Flight);
        Assert.Equal([2], Ids);
        _animator.Reset([Chip(3)]);
        Assert.Equal([3], Ids);
    }

    [Fact]
    public void It_keeps_nothing_of_an_update_since_the_client_reuses_those()
    {
        Chip chip = Chip(1, x: 40);
        _animator.Apply(new Update { Dropped = { chip } }, flightSeconds: 0);
        chip.MergeFrom(Chip(2, x: 50));
        Assert.Equal((40, 0), Place(1));
    }

    private static Chip Chip(ulong id, double x = 0, ulong? z = null) =>
        new() { Id = id, Z = z ?? id, X = x, Radius = 1, State = State.Exposed };

    private static Update DropOnto(ulong lower, ulong id) =>
        new() { Dropped = { Chip(id) }, Covered = { new Burial { Id = lower, By = id } } };

    private (double X, double Y) Place(ulong id) =>
        _animator.Chips.Where(chip => chip.Id == id).Select(chip => (chip.X, chip.Y)).Single();
}
