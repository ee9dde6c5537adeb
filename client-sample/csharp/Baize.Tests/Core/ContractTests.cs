using System.Text.Json.Nodes;
using Xunit.Sdk;

namespace Baize.Tests.Core;

public class ContractTests
{
    private static readonly string Folder = Path.Combine(AppContext.BaseDirectory, "cases");

    public static TheoryData<string, int, string> Scripts()
    {
        TheoryData<string, int, string> scripts = [];
        foreach (string path in Directory.GetFiles(Folder, "*.jsonl"))
        {
            string[] lines = File.ReadAllLines(path);
            for (int i = 0; i < lines.Length; i++)
            {
                if (lines[i].Length > 0 && (i == 0 || lines[i - 1].Length == 0))
                {
                    scripts.Add(Path.GetFileName(path), i + 1, (string)JsonNode.Parse(lines[i])["script"]);
                }
            }
        }
        return scripts;
    }

    [Theory]
    [MemberData(nameof(Scripts))]
    public void The_session_follows_the_script(string file, int firstLine, string name)
    {
        string[] lines =
            [.. File.ReadLines(Path.Combine(Folder, file)).Skip(firstLine - 1).TakeWhile(line => line.Length > 0)];
        var runner = new ScriptRunner(JsonNode.Parse(lines[0]));
        for (int i = 1; i < lines.Length; i++)
        {
            try
            {
                runner.Play(JsonNode.Parse(lines[i]).AsObject());
            }
            catch (Exception exception)
            {
                throw new XunitException($"{file}:{firstLine + i}, in \"{name}\": {lines[i]}", exception);
            }
        }
    }

    [Theory]
    [InlineData("""{"dance": true}""")]
    [InlineData("""{"cut": true, "nodes": "a"}""")]
    [InlineData("""{"state": "closed"}""")]
    [InlineData("""{"connections": []}""")]
    [InlineData("""{"sent": ["x"]}""")]
    [InlineData("""{"ended": {"x": "accepted"}}""")]
    [InlineData("""{"events": ["snapshot 1"]}""")]
    [InlineData("""{"updates": [{}]}""")]
    [InlineData("""{"open": {"version": 2}}""")]
    [InlineData("""{"open": {"token": "$token"}}""")]
    [InlineData("""{"open": {"client": null}}""")]
    public void The_runner_fails_a_line_that_is_unknown_or_does_not_hold(string line)
    {
        var runner = new ScriptRunner(new JsonObject());
        Assert.ThrowsAny<XunitException>(() => runner.Play(JsonNode.Parse(line).AsObject()));
    }
}
