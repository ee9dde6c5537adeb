namespace Baize.Tests.Network;

public sealed class ClockTests
{
    private static readonly DateTime Start = new(2030, 1, 1, 0, 0, 0, DateTimeKind.Utc);

    private readonly Clock _clock = new();

    [Fact]
    public void Sleep_counts_though_the_stopwatch_stood_still()
    {
        Assert.Equal([1, 3602, 3603], new[] { Read(1, 1), Read(2, 3602), Read(3, 3603) });
    }

    [Fact]
    public void A_suspended_process_whose_stopwatch_ran_on_is_not_counted_twice()
    {
        Assert.Equal([1, 3601], new[] { Read(1, 1), Read(3601, 3601) });
    }

    [Fact]
    public void Setting_the_date_back_neither_stops_the_clock_nor_hides_a_later_sleep()
    {
        Assert.Equal([1, 2, 63], new[] { Read(1, 1), Read(2, -5000), Read(3, -4939) });
    }

    [Fact]
    public void A_date_that_moves_in_coarse_steps_does_not_make_it_run_fast()
    {
        for (int i = 0; i < 1024; i++)
        {
            Assert.Equal(i / 128.0, Read(i / 128.0, i / 4 / 32.0));
        }
    }

    private double Read(double awakeSeconds, double dateSeconds) =>
        _clock.Read(TimeSpan.FromSeconds(awakeSeconds), Start.AddSeconds(dateSeconds)).TotalSeconds;
}
