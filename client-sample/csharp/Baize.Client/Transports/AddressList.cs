using System;
using System.Collections.Generic;
using Baize.Core;

namespace Baize.Transports
{
    /// <summary>
    /// The addresses that a client was given. A session knows a TCP address as HOST:PORT and a WebSocket one as a URL,
    /// while a transport gets a URI for either. This class checks the addresses, and translates between the two.
    /// </summary>
    internal sealed class AddressList
    {
        private const string SchemeEnd = "://";
        private const string Forms = "Give HOST:PORT, tls://HOST:PORT, or a ws:// or wss:// URL.";

        private readonly List<string> _addresses = new();
        private readonly string _scheme;

        public AddressList(IEnumerable<string> addresses)
        {
            string? scheme = null;
            foreach (string entry in addresses)
            {
                string given = entry?.Trim() ?? "";
                string url = given.Contains(SchemeEnd, StringComparison.Ordinal) ? given : "tcp://" + given;
                Uri uri = Parse(url)
                    ?? throw new ArgumentException($"\"{given}\" is not an address. {Forms}", nameof(addresses));
                if (uri.Scheme != (scheme ??= uri.Scheme))
                {
                    throw new ArgumentException(
                        $"The addresses must be of one kind, but they mix {scheme} and {uri.Scheme}.",
                        nameof(addresses));
                }

                string rest = url.Substring(scheme.Length + SchemeEnd.Length);
                _addresses.Add(IsWebSocket(scheme) ? scheme + SchemeEnd + WithPath(rest) : rest.TrimEnd('/'));
            }

            _scheme = scheme ?? throw new ArgumentException($"There is no address. {Forms}", nameof(addresses));
        }

        /// <summary>The addresses as a session knows them.</summary>
        public IReadOnlyList<string> Addresses => _addresses;

        public AddressKind Kind => IsWebSocket(_scheme) ? AddressKind.WebSocket : AddressKind.Tcp;

        public static bool IsWebSocket(string scheme) => scheme is "ws" or "wss";

        public static bool HasTls(string scheme) => scheme is "tls" or "wss";

        /// <summary>
        /// Translates an address that a session wants. Since that may come from a redirect, the answer is null if it
        /// is malformed or of another kind, or if it would take a client that has TLS to a server without.
        /// </summary>
        public Uri? ToUri(string address)
        {
            Uri? uri = Parse(IsWebSocket(_scheme) ? address : _scheme + SchemeEnd + address);
            return uri?.Scheme == _scheme || (_scheme == "ws" && uri?.Scheme == "wss") ? uri : null;
        }

        private static Uri? Parse(string url)
        {
            if (!Uri.TryCreate(url, UriKind.Absolute, out Uri uri)
                || uri.Host.Length == 0 || uri.Port <= 0 || uri.UserInfo.Length > 0 || uri.Fragment.Length > 0)
            {
                return null;
            }

            return IsWebSocket(uri.Scheme) || (uri.Scheme is "tcp" or "tls" && uri.PathAndQuery == "/") ? uri : null;
        }

        private static string WithPath(string afterScheme) =>
            afterScheme.AsSpan().IndexOfAny('/', '?') < 0 ? afterScheme + "/ws" : afterScheme;
    }
}
