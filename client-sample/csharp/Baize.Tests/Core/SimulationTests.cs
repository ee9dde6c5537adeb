using Baize.Core;
using Baize.V1;

namespace Baize.Tests.Core;

/// <summary>
/// Seeded runs against a model of three nodes. Tables move, connections break with tries still on their way, commits
/// fail, and the app is suspended. Whatever happens, each outcome must be the truth.
/// </summary>
public class SimulationTests
{
    [Fact]
    public void No_bet_is_repeated_lost_or_misreported()
    {
        HashSet<Outcome> seen = [];
        for (int seed = 0; seed < 200; seed++)
        {
            var simulation = new Simulation(seed);
            simulation.Run();
            foreach ((string bet, Result result) in simulation.Results)
            {
                int applied = simulation.Applied.Count(tag => tag == bet);
                bool isTrue = result?.Outcome switch
                {
                    null => false,
                    Outcome.Accepted => applied == 1,
                    Outcome.Unknown => applied <= 1,
                    _ => applied == 0,
                };
                Assert.True(isTrue, $"seed {seed}: bet {bet} was applied {applied} times, and ended as {result}");
                seen.Add(result.Outcome);
            }
            Assert.Equal((seed, Outcome.Accepted), (seed, simulation.Results["last"].Outcome));
            Assert.True(simulation.Watch.IsLive, $"seed {seed}");
        }
        Assert.Equal(Enum.GetValues<Outcome>(), seen.Order());
    }

    private sealed class Simulation(int seed)
    {
        private static readonly string[] Nodes = ["a", "b", "c"];

        private readonly Random _random = new(seed);
        private readonly FakeNetwork _network = new(null, "a", "b");
        private readonly Dictionary<string, string> _owners = new() { ["t"] = "a", ["u"] = "c" };
        private readonly HashSet<(string Table, string Name, ulong Counter)> _keys = [];
        private readonly HashSet<long> _opened = [];

        // What each node has yet to read from the latest connection that said hello, even if that is broken.
        private readonly Dictionary<string, (long Connection, Queue<Request> Requests)> _unread = [];
        private bool _isCalm;

        public Dictionary<string, Result> Results { get; } = [];

        public List<string> Applied { get; } = [];

        public Watch Watch { get; private set; }

        private Session Session => _network.Session;

        public void Run()
        {
            Watch = Session.Watch("t");
            for (int step = 0; step < 600; step++)
            {
                Step(Pick(Nodes), $"{step}");
            }

            _isCalm = true;
            for (int step = 0; step < 400; step++)
            {
                if (step == 200)
                {
                    Bet("last");
                }
                Array.ForEach(Nodes, node => Serve(node, int.MaxValue));
                _network.Wait(TimeSpan.FromMilliseconds(100));
            }
        }

        private string Pick(string[] choices) => choices[_random.Next(choices.Length)];

        private long? ConnectionTo(string node) =>
            Session.Connections.Where(each => each.Address == $"{node}:1")
                .Select(each => (long?)each.Number).FirstOrDefault();

        private void Step(string node, string tag)
        {
            switch (_random.Next(200))
            {
                case < 30: Bet(tag); break;
                case < 38 when ConnectionTo(node) is long connection: Session.Closed(connection, "cut"); break;
                case < 44: _owners[Pick(["t", "u"])] = node; break;
                case < 47: Watch = Session.Watch("t"); break;
                case < 48: _network.Now += TimeSpan.FromMinutes(3); break;
                case < 90: _network.Wait(TimeSpan.FromMilliseconds(_random.Next(400))); break;
                default: Serve(node, _random.Next(4)); break;
            }
            _network.Settle();
        }

        private void Bet(string tag)
        {
            Results[tag] = null;
            Request bet = FakeNetwork.Bet(tag, Pick(["t", "u"]));
            bet.Key = _random.Next(4) == 0 ? new CommandKey { Name = tag } : null;
            Session.Send(bet, result =>
            {
                Assert.Null(Results[tag]);
                Results[tag] = result;
            });
        }

        private void Serve(string node, int count)
        {
            _network.Settle();
            if (ConnectionTo(node) is long connection)
            {
                if (_opened.Add(connection))
                {
                    _unread[node] = (connection, []);
                    _network.Connect(node: node);
                }
                _network.TakeRequests(node).ForEach(_unread[node].Requests.Enqueue);
            }
            if (!_unread.TryGetValue(node, out (long Connection, Queue<Request> Requests) unread))
            {
                return;
            }
            void Say(ServerMessage message) => Session.Received(unread.Connection, FakeNetwork.Frame(message));
            for (; count > 0 && unread.Requests.TryDequeue(out Request request); count--)
            {
                Refusal refusal = request.Ping == null ? Execute(node, request) : null;
                Say(new ServerMessage { Reply = new Reply { Id = request.Id, Refusal = refusal } });
                if (refusal == null && request.Watch != null)
                {
                    Say(new ServerMessage { Snapshot = new FakeTable(0).Snapshot() });
                    Say(new ServerMessage { CaughtUp = new CaughtUp { Table = "t", Epoch = 7, Sequence = 1 } });
                }
            }
        }

        private Refusal Execute(string node, Request request)
        {
            string owner = _owners[request.Table];
            if (owner != node)
            {
                return new Refusal { Code = Code.Moved, Retryable = true, Owner = new Node { Address = $"{owner}:1" } };
            }
            int trouble = _isCalm ? -1 : _random.Next(12);
            if (trouble is 0 or 1)
            {
                return new Refusal { Code = trouble == 0 ? Code.Unavailable : Code.RateLimited, Retryable = true };
            }
            if (request.Change == null || _keys.Contains((request.Table, request.Key.Name, request.Key.Counter)))
            {
                return null;
            }
            if (trouble is 2 or 3)
            {
                return new Refusal { Code = Code.OverMax, Settles = Settles.SoFar };
            }
            if (trouble != 4)
            {
                _keys.Add((request.Table, request.Key.Name, request.Key.Counter));
                Applied.Add(request.Change.Drops[0].Tag);
            }
            return trouble is 4 or 5 ? new Refusal { Code = Code.OutcomeUnknown, Retryable = true } : null;
        }
    }
}
