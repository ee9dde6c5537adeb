using System;
using System.Collections.Generic;
using System.Linq;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;

namespace Baize.Transports
{
    /// <summary>Root certificates that a game trusts in place of the system's.</summary>
    internal sealed class CertificateAuthority
    {
        private const string PemStart = "-----BEGIN CERTIFICATE-----";
        private const string PemEnd = "-----END CERTIFICATE-----";
        private const string ServerAuthenticationOid = "1.3.6.1.5.5.7.3.1";

        // These are kept as bytes, since certificate objects are not safe to share between connections' threads.
        private readonly List<byte[]> _roots = new();

        public CertificateAuthority(string authorityPem)
        {
            foreach (string block in authorityPem.Split(PemStart).Skip(1))
            {
                try
                {
                    using var root = new X509Certificate2(Convert.FromBase64String(block.Split(PemEnd)[0]));
                    _roots.Add(root.RawData);
                }
                catch (Exception exception) when (exception is FormatException or CryptographicException)
                {
                    throw new ArgumentException(
                        $"Certificate {_roots.Count + 1} cannot be read.", nameof(authorityPem), exception);
                }
            }

            if (_roots.Count == 0)
            {
                throw new ArgumentException(
                    $"There is no \"{PemStart}\". Give the text of a PEM file, not its path.", nameof(authorityPem));
            }
        }

        /// <summary>Says why a server's certificate is not to be trusted, or gives null if it is.</summary>
        /// <param name="certificate">The server's own certificate.</param>
        /// <param name="presented">The runtime's chain for it, with the intermediates that the server sent.</param>
        /// <param name="host">The name or IP address that was dialled.</param>
        public string? FindObjection(X509Certificate? certificate, X509Chain? presented, string host)
        {
            if (certificate == null || presented == null)
            {
                return "the server sent no certificate";
            }

            using var leaf = new X509Certificate2(certificate.GetRawCertData());

            // The runtime's own verdict on the name is of no use, since Mono gives none once it distrusts the root.
            if (!CertificateNames.Include(leaf, host))
            {
                return $"the certificate does not name {host}";
            }

            // Mono's chains ignore an application policy, so the purpose is checked here too.
            if (!leaf.Extensions.OfType<X509EnhancedKeyUsageExtension>().All(AllowsServers))
            {
                return "the certificate is not for servers";
            }

            try
            {
                return FindObjectionToChain(leaf, presented);
            }
            catch (NotSupportedException exception)
            {
                return $"the certificate is not supported. On Mono, an authority needs an RSA key. {exception.Message}";
            }
        }

        private static bool AllowsServers(X509EnhancedKeyUsageExtension extension) =>
            extension.EnhancedKeyUsages.Cast<Oid>().Any(usage => usage.Value == ServerAuthenticationOid);

        private string? FindObjectionToChain(X509Certificate2 leaf, X509Chain presented)
        {
            // .NET Standard cannot give a chain other roots. So it may end anywhere, and its end is then checked.
            using var chain = new X509Chain();
            chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
            chain.ChainPolicy.VerificationFlags = X509VerificationFlags.AllowUnknownCertificateAuthority;
            chain.ChainPolicy.ApplicationPolicy.Add(new Oid(ServerAuthenticationOid));
            foreach (byte[] root in _roots)
            {
                chain.ChainPolicy.ExtraStore.Add(new X509Certificate2(root));
            }

            chain.ChainPolicy.ExtraStore.AddRange(presented.ChainPolicy.ExtraStore);
            foreach (X509ChainElement element in presented.ChainElements)
            {
                chain.ChainPolicy.ExtraStore.Add(new X509Certificate2(element.Certificate.RawData));
            }

            if (!chain.Build(leaf))
            {
                string faults = string.Join(", ", chain.ChainStatus.Select(fault => fault.Status));
                return $"the certificate is not valid ({faults})";
            }

            // Mono lets a certificate of version 1, which cannot say that it is no authority, sign others.
            for (int i = 1; i < chain.ChainElements.Count - 1; i++)
            {
                X509ExtensionCollection extensions = chain.ChainElements[i].Certificate.Extensions;
                if (!extensions.OfType<X509BasicConstraintsExtension>().Any(limits => limits.CertificateAuthority))
                {
                    return "the certificate is signed by one that is no authority";
                }
            }

            byte[] end = chain.ChainElements[chain.ChainElements.Count - 1].Certificate.RawData;
            return _roots.Exists(end.SequenceEqual) ? null : "the certificate is not from the given authority";
        }
    }
}
