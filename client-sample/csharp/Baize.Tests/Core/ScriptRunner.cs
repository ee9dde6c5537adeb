using System.Text.Json.Nodes;
using Baize.Core;
using Baize.V1;
using Google.Protobuf;

namespace Baize.Tests.Core;

/// <summary>
/// Plays one script of tests/cases/client/ against a session. The README there defines each kind of line.
/// </summary>
internal sealed class ScriptRunner
{
    private readonly FakeNetwork _network;
    private readonly Pattern _pattern = new();
    private readonly Dictionary<string, JsonNode> _calls = [];
    private readonly Dictionary<string, Result> _results = [];
    private readonly Dictionary<(long Connection, string Label), ulong> _requestIds = [];
    private readonly Dictionary<long, ulong> _helloIds = [];
    private readonly Dictionary<string, Watch> _watches = [];

    // These hold what has happened since the last line that asked.
    private readonly List<string> _ended = [];
    private readonly List<string> _events = [];
    private readonly List<Update> _updates = [];
    private string _freshToken;

    public ScriptRunner(JsonNode firstLine)
    {
        var options = new ClientOptions();
        foreach ((string name, JsonNode value) in firstLine["options"]?.AsObject() ?? [])
        {
            SetOption(options, name, value);
        }
        _network = new FakeNetwork(options, Texts(firstLine["seeds"] ?? new JsonArray()));
    }

    private Session Session => _network.Session;

    public void Play(JsonObject line)
    {
        (string kind, JsonNode value) = line.First();
        Assert.All(
            line.Skip(1), field => Assert.True(field.Key is "with" or "node" or "to", $"unknown field {field.Key}"));
        JsonObject with = line["with"]?.AsObject() ?? [];
        string node = (string)line["node"] ?? "a";
        if (!PlayUser(kind, value, with) && !PlayNode(kind, value, with, node, (string)line["to"]) &&
            !Check(kind, value, with, node))
        {
            Assert.Fail($"unknown kind of line: {kind}");
        }
        _network.Settle();
    }

    private static string[] Texts(JsonNode list) => list.AsArray().Select(entry => (string)entry).ToArray();

    private static byte[] Bytes(JsonNode list) => list.AsArray().Select(entry => (byte)entry).ToArray();

    private static TimeSpan Time(JsonNode milliseconds) =>
        milliseconds == null ? Timeout.InfiniteTimeSpan : TimeSpan.FromMilliseconds((long)milliseconds);

    private static T Parse<T>(JsonNode json)
        where T : IMessage, new() => JsonParser.Default.Parse<T>(json.ToJsonString());

    private static string CodeName(Refusal refusal) =>
        Refusal.Descriptor.FindFieldByName("code").EnumType.FindValueByNumber((int)refusal.Code).Name;

    private static string Describe(Result result) => result.Outcome switch
    {
        Outcome.Accepted => "accepted",
        Outcome.Refused => $"refused {CodeName(result.Refusal)}",
        Outcome.Unreachable => $"unreachable {CodeName(result.Refusal)}",
        _ => "unknown",
    };

    private static JsonNode Replace(JsonNode target, JsonNode fields)
    {
        foreach ((string name, JsonNode value) in fields.AsObject())
        {
            target[name] = name == "limits" ? Replace(target[name].DeepClone(), value) : value.DeepClone();
        }
        return target;
    }

    private void SetOption(ClientOptions options, string name, JsonNode value)
    {
        switch (name)
        {
            case "requestTimeout": options.RequestTimeout = Time(value); break;
            case "connectTimeout": options.ConnectTimeout = Time(value); break;
            case "retryFirstConnection": options.RetryFirstConnection = (bool)value; break;
            case "pingInterval": options.PingInterval = Time(value); break;
            case "pingTimeout": options.PingTimeout = Time(value); break;
            case "failoverTimeout": options.FailoverTimeout = Time(value); break;
            case "shortestPause": options.ShortestPause = Time(value); break;
            case "longestPause": options.LongestPause = Time(value); break;
            case "token": options.Token = (string)value; break;
            case "freshToken": (_freshToken, options.FreshToken) = ((string)value, () => _freshToken); break;
            default: Assert.Fail($"unknown option: {name}"); break;
        }
    }

    private bool PlayUser(string kind, JsonNode value, JsonObject with)
    {
        switch (kind)
        {
            case "call": Call((string)value, with); break;
            case "bet": Call((string)value, Replace(JsonNode.Parse($"{FakeNetwork.Bet((string)value)}"), with)); break;
            case "watch": StartWatch((string)value); break;
            case "unwatch": _watches[(string)value].Stop(); break;
            case "setToken": Session.SetToken((string)value); break;
            case "freshToken": _freshToken = (string)value; break;
            case "close": Session.Close(); break;
            case "wait": _network.Wait(Time(value)); break;
            default: return false;
        }
        return true;
    }

    private bool PlayNode(string kind, JsonNode value, JsonObject with, string node, string to)
    {
        switch (kind)
        {
            case "open": Open(node, value); break;
            case "welcome": Welcome(node, value); break;
            case "connect": Open(node, new JsonObject()); Welcome(node, value); break;
            case "reply": Answer(node, (string)value, Parse<Reply>(with)); break;
            case "refuse": Answer(node, (string)value, new Reply { Refusal = Parse<Refusal>(with) }); break;
            case "redirect": Redirect(node, (string)value, $"{to}:1"); break;
            case "say": _network.Deliver(Parse<ServerMessage>(value), node); break;
            case "sayBytes": Session.Received(_network.ConnectionTo(node), Bytes(value)); break;
            case "cut": Session.Closed(_network.ConnectionTo(node), "cut"); break;
            default: return false;
        }
        return true;
    }

    private bool Check(string kind, JsonNode value, JsonObject with, string node)
    {
        switch (kind)
        {
            case "sent":
                CheckSent(node, value.AsArray());
                break;
            case "ended":
                Assert.Equal(value.AsObject().Select(call => $"{call.Key}: {call.Value}").Order(), _ended.Order());
                _ended.Clear();
                break;
            case "refusal":
                _pattern.Match(with, _results[(string)value].Refusal);
                break;
            case "events":
                Assert.Equal(Texts(value), _events);
                _events.Clear();
                break;
            case "updates":
                _pattern.MatchList(value, _updates, "updates");
                _updates.Clear();
                break;
            case "mirror":
                CheckMirror(_watches[(string)value].Mirror, with);
                break;
            case "state":
                Assert.Equal((string)value, Session.State.ToString(), ignoreCase: true);
                break;
            case "connections":
                Assert.Equal(
                    Texts(value).Select(name => $"{name}:1"), Session.Connections.Select(c => c.Address).Order());
                break;
            default:
                return false;
        }
        return true;
    }

    private void Call(string label, JsonNode request)
    {
        _calls.Add(label, request);
        Session.Send(Parse<Request>(request), result =>
        {
            _results.Add(label, result);
            _ended.Add($"{label}: {Describe(result)}");
        });
    }

    private void StartWatch(string table)
    {
        Watch watch = _watches[table] = Session.Watch(table);
        watch.Snapshot += () => _events.Add($"snapshot {watch.Mirror.Sequence}");
        watch.CaughtUp += () => _events.Add($"caughtUp {watch.Mirror.Sequence}");
        watch.Ended += reason => _events.Add($"ended {CodeName(reason)}");
        watch.Updated += update =>
        {
            _events.Add($"update {watch.Mirror.Sequence}");
            _updates.Add(update.Clone());
        };
    }

    private void Open(string node, JsonNode pattern)
    {
        Request hello = _network.Open(node);
        _pattern.Match(pattern, hello.Hello);
        _helloIds[_network.ConnectionTo(node)] = hello.Id;
    }

    private void Welcome(string node, JsonNode fields)
    {
        Welcome welcome = Parse<Welcome>(Replace(JsonNode.Parse(_network.NewWelcome().ToString()), fields));
        var reply = new Reply { Id = _helloIds[_network.ConnectionTo(node)], Welcome = welcome };
        _network.Deliver(new ServerMessage { Reply = reply }, node);
    }

    private void Redirect(string node, string label, string address)
    {
        var owner = new Node { Address = address, HttpAddress = address };
        Answer(node, label, new Reply { Refusal = new Refusal { Code = Code.Moved, Retryable = true, Owner = owner } });
    }

    private void Answer(string node, string label, Reply reply)
    {
        reply.Id = _requestIds[(_network.ConnectionTo(node), label)];
        _network.Deliver(new ServerMessage { Reply = reply }, node);
    }

    private void CheckSent(string node, JsonArray entries)
    {
        List<Request> sent = [.. _network.TakeRequests(node).OrderBy(request => request.Table, StringComparer.Ordinal)];
        Assert.True(sent.Count == entries.Count, $"sent [{string.Join(", ", sent)}]");
        foreach ((JsonNode entry, Request request) in entries.Zip(sent))
        {
            JsonObject pattern =
                entry is JsonObject ? entry.DeepClone().AsObject() : new() { ["label"] = (string)entry };
            string label = (string)pattern["label"];
            pattern.Remove("label");
            _pattern.Match(pattern, request, label);
            if (_calls.TryGetValue(label, out JsonNode given))
            {
                _pattern.Match(given, request, label);
            }
            _requestIds[(_network.ConnectionTo(node), label)] = request.Id;
        }
    }

    private void CheckMirror(Mirror mirror, JsonObject patterns)
    {
        foreach ((string name, JsonNode pattern) in patterns)
        {
            switch (name)
            {
                case "settings": _pattern.Match(pattern, mirror.Settings, name); break;
                case "round": _pattern.Match(pattern, mirror.Round, name); break;
                case "zones": _pattern.MatchList(pattern, mirror.Zones, name); break;
                case "totals": _pattern.MatchList(pattern, mirror.Totals, name); break;
                case "chips": _pattern.MatchList(pattern, [.. mirror.Chips], name); break;
                default: Assert.Fail($"unknown part of a mirror: {name}"); break;
            }
        }
    }
}
