namespace Baize.Tests.Embed;

public sealed class PileTests : IDisposable
{
    private readonly Pile _pile = new();

    public void Dispose() => _pile.Dispose();

    [Fact]
    public void APileIsEditedAndQueried()
    {
        _pile.Drop(-1, 3, 1);
        _pile.Drop(-1, 3, 2.00004);
        _pile.Drop(9, 9, 1);
        PileChip chip = _pile.GetChip(2);
        Assert.Equal((-1, 3, 2, ChipState.Exposed), (chip.X, chip.Y, chip.Radius, chip.State));
        Assert.Equal((3, 2), (_pile.Count, _pile.VisibleCount));
        var ids = new ulong[2];
        Assert.Equal(3, _pile.Hit(PileShape.FromPolygon([(-1, 3), (9, 9), (9, 3)]), ids));
        Assert.Equal([3, 2], ids);

        _pile.Move(1, 9, 9);
        Assert.Equal(2, _pile.GetVisible(ids));
        Assert.Equal([2, 1], ids);
        Assert.Equal(
            [(3, 1, ChipState.Exposed, ChipState.Covered), (1, 0, ChipState.Covered, ChipState.Exposed)],
            Enumerable.Range(0, _pile.ChangeCount).Select(_pile.GetChange)
                .Select(change => (change.Id, change.BuriedBy, change.PreviousState, change.State)));

        _pile.ForgetCovered(true);
        _pile.Remove([]);
        _pile.Remove([1]);
        Assert.Equal((1, 0), (_pile.Count, _pile.ChangeCount));
        _pile.Clear();
        Assert.Equal((0, 4UL), (_pile.GetVisible([]), _pile.Drop(0, 0, 1)));
    }

    [Fact]
    public void BadInputHasItsOwnErrorAndChangesNothing()
    {
        _pile.Drop(0, 0, 1);
        (PileError, Action)[] calls =
        [
            (PileError.NullPointer, () => PileShape.FromPolygon([null])),
            (PileError.NotANumber, () => _pile.Drop(double.NaN, 0, 1)),
            (PileError.OutOfRange, () => _pile.Move(1, 1e6, 0)),
            (PileError.UnknownId, () => _pile.Remove([1, 2])),
            (PileError.RepeatedId, () => _pile.Remove([1, 1])),
            (PileError.BadShape, () => _pile.Hit(default, [])),
            (PileError.BadShape, () => PileShape.FromPolygon([(0, 0), (1, 1)]).ContactWith(0, 0, 1)),
        ];
        foreach ((PileError error, Action call) in calls)
        {
            Assert.Equal(error, Assert.Throws<PileException>(call).Error);
        }

        Assert.Equal("a length is not a number", Assert.Throws<PileException>(calls[1].Item2).Message);
        Assert.Throws<ArgumentOutOfRangeException>(() => _pile.GetChange(0));
        Assert.Equal((1, 0, 2UL), (_pile.Count, _pile.GetChip(1).X, _pile.Drop(0, 0, 1)));
        _pile.Dispose();
        Assert.Throws<ObjectDisposedException>(() => _pile.Drop(0, 0, 1));
    }

    [Fact]
    public void ADropMakesNoGarbage()
    {
        var random = new Random(1);
        var ids = new ulong[10];
        int buried = 0;
        long GarbageOf(int drops)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int drop = 0; drop < drops; drop++)
            {
                _pile.Drop(20 * random.NextDouble(), 20 * random.NextDouble(), 1);
                for (int index = 0; index < _pile.ChangeCount; index++)
                {
                    buried += _pile.GetChange(index).State == ChipState.Covered ? 1 : 0;
                }
            }

            _pile.Hit(PileShape.FromPoint(5, 5), ids);
            _pile.GetVisible(ids);
            _pile.Move(ids[0], 3, 3);
            _pile.Remove(ids[1]);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        // The runtime allocates when it first calls each native function.
        GarbageOf(100);
        Assert.Equal(0, GarbageOf(10_000));
        Assert.True(buried > 5_000);
    }
}
