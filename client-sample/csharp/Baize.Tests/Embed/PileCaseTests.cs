using System.Text.Json.Nodes;

namespace Baize.Tests.Embed;

/// <summary>The geometry cases of tests/cases. BAIZE_CASES may name another folder of them.</summary>
public class PileCaseTests
{
    [Fact]
    public void Coverage()
    {
        foreach (JsonNode scene in Cases("coverage"))
        {
            using var pile = new Pile();
            var buriedBy = new ulong[scene["chips"].AsArray().Count];
            foreach (double[] chip in scene["chips"].AsArray().Select(Numbers))
            {
                pile.Drop(chip[0], chip[1], chip[2]);
                foreach (ChipChange change in Enumerable.Range(0, pile.ChangeCount).Select(pile.GetChange))
                {
                    buriedBy[change.Id - 1] = change.BuriedBy;
                }
            }

            Assert.Equal((string)scene["states"], States(pile, (ulong)buriedBy.Length));
            Assert.Equal(scene["buried_by"].AsArray().Select(id => (ulong)id), buriedBy);
        }
    }

    [Fact]
    public void Edits()
    {
        foreach (JsonNode scene in Cases("edits"))
        {
            using var pile = new Pile();
            ulong lastId = 0;
            foreach (JsonNode step in scene["steps"].AsArray())
            {
                if (Numbers(step["place"]) is [var x, var y, var radius])
                {
                    lastId = pile.Drop(x, y, radius);
                }
                else if (Numbers(step["move"]) is [var id, var toX, var toY])
                {
                    pile.Move((ulong)id, toX, toY);
                }
                else
                {
                    pile.Remove((ulong)step["remove"]);
                }

                Assert.Equal((string)step["states"], States(pile, lastId));
            }
        }
    }

    [Fact]
    public void Contacts()
    {
        foreach (JsonNode scene in Cases("contact"))
        {
            double[] lengths = Numbers(scene["circle"] ?? scene["rect"]);
            PileShape shape = lengths.Length == 3
                ? PileShape.FromCircle(lengths[0], lengths[1], lengths[2])
                : PileShape.FromRectangle(lengths[0], lengths[1], lengths[2], lengths[3]);
            Assert.Equal((string)scene["contact"], ContactOf(shape, scene["chip"]));
        }
    }

    [Fact]
    public void Polygons()
    {
        static (double, double)[] RingOf(JsonNode ring) =>
            [.. ring.AsArray().Select(point => ((double)point[0], (double)point[1]))];

        foreach (JsonNode scene in Cases("polygon"))
        {
            var shape = PileShape.FromPolygon([.. scene["polygon"].AsArray().Select(RingOf)]);
            Assert.Equal(
                scene["contacts"].AsArray().Select(contact => (string)contact),
                scene["chips"].AsArray().Select(chip => ContactOf(shape, chip)));
        }
    }

    private static JsonNode[] Cases(string name)
    {
        string folder = Environment.GetEnvironmentVariable("BAIZE_CASES")
            ?? Path.Combine(AppContext.BaseDirectory, "geometry");
        JsonNode[] cases = [.. File.ReadLines(Path.Combine(folder, $"{name}.jsonl")).Select(line => JsonNode.Parse(line))];
        Assert.NotEmpty(cases);
        return cases;
    }

    private static double[] Numbers(JsonNode list) => list?.AsArray().Select(number => (double)number).ToArray();

    private static string ContactOf(PileShape shape, JsonNode chip) =>
        shape.ContactWith((double)chip[0], (double)chip[1], (double)chip[2]).ToString().ToLowerInvariant();

    private static string States(Pile pile, ulong lastId)
    {
        char LetterOf(int id)
        {
            try
            {
                return "-epc"[(int)pile.GetState((ulong)id)];
            }
            catch (PileException error) when (error.Error == PileError.UnknownId)
            {
                return '-';
            }
        }

        return string.Concat(Enumerable.Range(1, (int)lastId).Select(LetterOf));
    }
}
