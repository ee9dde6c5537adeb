using System;
using Baize.Transports;

namespace Baize
{
    /// <summary>
    /// Connects over TCP or WebSocket, with or without TLS, as the address says. With TLS, the server's certificate
    /// must be trusted and must name the host. Each connection has two background threads.
    /// </summary>
    public sealed class SocketTransport : ITransport
    {
        private readonly CertificateAuthority? _authority;

        /// <summary>Makes a transport that trusts the system's root certificates.</summary>
        public SocketTransport()
        {
        }

        /// <summary>Makes a transport that trusts only the given root certificates, and always requires TLS.</summary>
        /// <param name="authorityPem">
        /// The text of a PEM file, with one certificate or more. Mono, and so Unity, can check only the signatures of
        /// an authority that has an RSA key.
        /// </param>
        /// <exception cref="ArgumentException">The text has no certificate, or one that cannot be read.</exception>
        public SocketTransport(string authorityPem)
        {
            _authority = new(authorityPem ?? throw new ArgumentNullException(nameof(authorityPem)));
        }

        /// <inheritdoc/>
        public IConnection Connect(Uri address) => new SocketConnection(address, _authority);
    }
}
