using System.Net;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Baize.Tests.Network;

/// <summary>A new certificate authority, and the certificates that it issues, as files in a folder.</summary>
internal sealed class Certificates : IDisposable
{
    private static readonly DateTimeOffset Now = DateTimeOffset.UtcNow;

    private readonly DirectoryInfo _folder = Directory.CreateTempSubdirectory("baize-certificates-");
    private readonly bool _elliptic;
    private readonly Issued _root;

    public Certificates(bool elliptic = false, string name = "root")
    {
        _elliptic = elliptic;
        _root = Issue(name, issuer: null, isAuthority: true, Now.AddDays(10));
        File.WriteAllText(RootFile, RootPem);
    }

    public string Folder => _folder.FullName;

    public string RootFile => Path.Combine(Folder, "root.pem");

    public string RootPem => _root.Certificate.ExportCertificatePem();

    /// <summary>Issues a server's certificate, and gives the options that make a server use it.</summary>
    /// <param name="name">The host that it names.</param>
    /// <param name="middle">If set, it is issued through another certificate, which is an authority or not.</param>
    /// <param name="expired">Whether it ran out yesterday.</param>
    /// <param name="usage">The OID of its one purpose, if it has one.</param>
    public string[] ServerOptions(
        string name = "127.0.0.1", bool? middle = null, bool expired = false, string usage = null)
    {
        Issued issuer = middle is bool isAuthority ? Issue("middle", _root, isAuthority, Now.AddDays(5)) : _root;
        X509Extension[] extensions = usage == null
            ? [Names(name)]
            : [Names(name), new X509EnhancedKeyUsageExtension([new Oid(usage)], critical: false)];
        Issued leaf = Issue("server", issuer, isAuthority: false, Now.AddDays(expired ? -1 : 1), extensions);

        string path = Path.Combine(Folder, Path.GetRandomFileName());
        File.WriteAllLines(
            path + ".pem", [leaf.Certificate.ExportCertificatePem(), issuer.Certificate.ExportCertificatePem()]);
        File.WriteAllText(path + ".key", leaf.Key.ExportPkcs8PrivateKeyPem());
        return ["--tls-cert", path + ".pem", "--tls-key", path + ".key"];
    }

    public X509Certificate2 Naming(params string[] names) =>
        Issue("server", _root, isAuthority: false, Now.AddDays(1), names.Length == 0 ? [] : [Names(names)]).Certificate;

    public void Dispose() => _folder.Delete(recursive: true);

    private static X509Extension Names(params string[] names)
    {
        var builder = new SubjectAlternativeNameBuilder();
        foreach (string name in names)
        {
            if (IPAddress.TryParse(name, out IPAddress address))
            {
                builder.AddIpAddress(address);
            }
            else
            {
                builder.AddDnsName(name);
            }
        }

        return builder.Build();
    }

    private Issued Issue(
        string subject, Issued issuer, bool isAuthority, DateTimeOffset end, params X509Extension[] extensions)
    {
        AsymmetricAlgorithm key = _elliptic ? ECDsa.Create(ECCurve.NamedCurves.nistP256) : RSA.Create(2048);
        var name = new X500DistinguishedName($"CN={subject}");
        var request = new CertificateRequest(name, new PublicKey(key), HashAlgorithmName.SHA256);
        request.CertificateExtensions.Add(new X509BasicConstraintsExtension(isAuthority, false, 0, critical: true));
        Array.ForEach(extensions, request.CertificateExtensions.Add);

        AsymmetricAlgorithm signingKey = issuer?.Key ?? key;
        X509SignatureGenerator signer = _elliptic
            ? X509SignatureGenerator.CreateForECDsa((ECDsa)signingKey)
            : X509SignatureGenerator.CreateForRSA((RSA)signingKey, RSASignaturePadding.Pkcs1);
        byte[] serial = [1, .. RandomNumberGenerator.GetBytes(8)];
        return new Issued(
            request.Create(issuer?.Certificate.SubjectName ?? name, signer, Now.AddDays(-2), end, serial), key);
    }

    private sealed record Issued(X509Certificate2 Certificate, AsymmetricAlgorithm Key);
}
