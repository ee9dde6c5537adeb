using System.Diagnostics;
using Baize.Transports;

namespace Baize.Tests.Network;

/// <summary>Each runtime has TLS and certificates of its own, so most of these run a probe on both.</summary>
public sealed class TlsTests : IDisposable
{
    private const string ServerAuthenticationOid = "1.3.6.1.5.5.7.3.1";
    private const string ClientAuthenticationOid = "1.3.6.1.5.5.7.3.2";

    private readonly Certificates _ours = new();

    public static TheoryData<string> Runtimes => ["dotnet", "mono"];

    public void Dispose() => _ours.Dispose();

    [Theory]
    [MemberData(nameof(Runtimes))]
    public void A_certificate_from_the_given_authority_is_accepted(string runtime)
    {
        using var server = new Server(_ours.ServerOptions());
        Assert.Equal("Accepted", Probe(runtime, server.Address("tls"), _ours.RootFile));
        Assert.Equal("Accepted", Probe(runtime, server.Address("wss"), _ours.RootFile));
    }

    [Theory]
    [MemberData(nameof(Runtimes))]
    public void A_certificate_for_a_host_name_may_come_through_an_intermediate(string runtime)
    {
        using var server = new Server(_ours.ServerOptions("localhost", middle: true, usage: ServerAuthenticationOid));
        Assert.Equal("Accepted", Probe(runtime, ByName(server), _ours.RootFile));
    }

    [Theory]
    [InlineData("dotnet", "Accepted")]
    [InlineData("mono", "On Mono, an authority needs an RSA key")]
    public void An_authority_with_elliptic_keys_works_or_says_why_not(string runtime, string expected)
    {
        using var ours = new Certificates(elliptic: true);
        using var theirs = new Certificates(elliptic: true);
        using var server = new Server(ours.ServerOptions());
        Assert.Contains(expected, Probe(runtime, server.Address("tls"), ours.RootFile));
        Assert.Contains("TLS handshake failed", Probe(runtime, server.Address("tls"), theirs.RootFile));
    }

    [Theory]
    [MemberData(nameof(Runtimes))]
    public void A_certificate_for_another_host_is_refused(string runtime)
    {
        using var server = new Server(_ours.ServerOptions("localhost"));
        Assert.Contains("does not name 127.0.0.1", Probe(runtime, server.Address("tls"), _ours.RootFile));
        Assert.Contains("does not name 127.0.0.1", Probe(runtime, server.Address("wss"), _ours.RootFile));
    }

    [Theory]
    [MemberData(nameof(Runtimes))]
    public void A_certificate_from_another_authority_is_refused(string runtime)
    {
        using var theirs = new Certificates(name: "stranger");
        using var server = new Server(theirs.ServerOptions());
        Assert.Contains("the certificate is not", Probe(runtime, server.Address("tls"), _ours.RootFile));
    }

    [Theory]
    [MemberData(nameof(Runtimes))]
    public void A_certificate_from_another_authority_of_the_same_name_is_refused(string runtime)
    {
        using var theirs = new Certificates();
        using var server = new Server(theirs.ServerOptions());
        Assert.Contains("the certificate is not", Probe(runtime, server.Address("tls"), _ours.RootFile));
    }

    [Theory]
    [MemberData(nameof(Runtimes))]
    public void An_expired_certificate_is_refused(string runtime)
    {
        using var server = new Server(_ours.ServerOptions(expired: true));
        Assert.Contains("NotTimeValid", Probe(runtime, server.Address("tls"), _ours.RootFile));
    }

    [Theory]
    [MemberData(nameof(Runtimes))]
    public void A_certificate_whose_issuer_is_no_authority_is_refused(string runtime)
    {
        using var server = new Server(_ours.ServerOptions(middle: false));
        Assert.Contains("the certificate is not", Probe(runtime, server.Address("tls"), _ours.RootFile));
    }

    [Theory]
    [MemberData(nameof(Runtimes))]
    public void A_certificate_that_is_only_for_clients_is_refused(string runtime)
    {
        using var server = new Server(_ours.ServerOptions(usage: ClientAuthenticationOid));
        Assert.Contains("the certificate is not", Probe(runtime, server.Address("tls"), _ours.RootFile));
    }

    [Theory]
    [MemberData(nameof(Runtimes))]
    public void The_systems_roots_count_unless_an_authority_is_given(string runtime)
    {
        using var theirs = new Certificates();
        using var good = new Server(_ours.ServerOptions("localhost"));
        using var misnamed = new Server(_ours.ServerOptions("other.example"));
        using var stranger = new Server(theirs.ServerOptions("localhost"));
        InstallRootForMono();

        Assert.Equal("Accepted", Probe(runtime, ByName(good), trustOurs: true));
        Assert.Contains("TLS handshake failed", Probe(runtime, ByName(misnamed), trustOurs: true));
        Assert.Contains("TLS handshake failed", Probe(runtime, ByName(stranger), trustOurs: true));
        Assert.Contains("TLS handshake failed", Probe(runtime, ByName(good), theirs.RootFile, trustOurs: true));
    }

    [Fact]
    public void Any_of_several_authorities_will_do()
    {
        using var theirs = new Certificates(elliptic: true);
        using var server = new Server(_ours.ServerOptions());
        var transport = new SocketTransport($"{theirs.RootPem}\r\n# A comment.\r\n{_ours.RootPem}");
        using var client = new BaizeClient(server.Address("tls"), transport: transport);

        Assert.NotNull(client.Accepted(client.PingAsync()).Pong);
    }

    [Fact]
    public void A_client_with_tls_does_not_fall_back_to_a_server_without()
    {
        using var server = new Server();
        var transport = new SocketTransport(_ours.RootPem);
        Assert.Contains("TLS handshake failed", GameLoop.FailureToConnect(server.Address("wss"), transport));
        Assert.Contains("must be tls:// or wss://", GameLoop.FailureToConnect(server.Address("tcp"), transport));
    }

    [Theory]
    [InlineData("ca.pem", "not its path")]
    [InlineData("-----BEGIN CERTIFICATE-----\n?\n-----END CERTIFICATE-----", "cannot be read")]
    [InlineData("-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----", "cannot be read")]
    public void An_authority_that_is_no_certificate_is_thrown_back(string pem, string message) =>
        Assert.Contains(message, Assert.Throws<ArgumentException>(() => new SocketTransport(pem)).Message);

    [Fact]
    public void Names_match_as_they_do_for_the_framework()
    {
        string[] filler = [.. Enumerable.Range(0, 30).Select(i => $"filler-{i}.example")];
        string[][] certificates =
        [
            ["a.example"], ["*.b.example"], ["10.0.0.1", "::1"],
            [.. filler[..8], "a.example"], [.. filler, "a.example"],
        ];
        string[] hosts =
        [
            "a.example", "A.Example", "a.example.", "xa.example", "a.example.org", "x.a.example", "b.example",
            "x.b.example", "x.y.b.example", "10.0.0.1", "10.0.0.2", "::1", "::2", "server",
        ];
        foreach (var certificate in certificates.Append([]).Select(_ours.Naming))
        {
            Assert.Equal(
                hosts.Where(host => certificate.MatchesHostname(host, allowWildcards: true, allowCommonName: false)),
                hosts.Where(host => CertificateNames.Include(certificate, host)));
        }
    }

    private static string ByName(Server server) => server.Address("wss").Replace("127.0.0.1", "localhost");

    private string Probe(string runtime, string address, string authorityFile = null, bool trustOurs = false)
    {
        string[] arguments = authorityFile == null ? [address] : [address, authorityFile];
        ProcessStartInfo probe = runtime == "mono"
            ? Programs.Describe(Programs.Mono(), [Programs.Probe("netstandard2.1"), .. arguments])
            : Programs.Describe("dotnet", [Programs.Probe("net10.0"), .. arguments]);
        if (trustOurs)
        {
            probe.Environment["SSL_CERT_FILE"] = _ours.RootFile;
            probe.Environment["XDG_CONFIG_HOME"] = _ours.Folder;
        }

        return Programs.Run(probe);
    }

    // Mono keeps a user's roots under XDG_CONFIG_HOME, so this changes nothing outside the test's folder.
    private void InstallRootForMono()
    {
        string tool = Path.Combine(Path.GetDirectoryName(Programs.Mono()), "cert-sync");
        ProcessStartInfo install = Programs.Describe(tool, "--user", _ours.RootFile);
        install.Environment["XDG_CONFIG_HOME"] = _ours.Folder;
        Programs.Run(install);
    }
}
