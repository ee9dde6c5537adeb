using System;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;

namespace Baize.Transports
{
    /// <summary>The HTTP exchange that opens a WebSocket, as in section 4.1 of RFC 6455.</summary>
    internal static class WebSocketHandshake
    {
        private const string KeySuffix = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
        private const string HeaderEnd = "\r\n\r\n";
        private const int MaxHeaderBytes = 16 * 1024;

        /// <summary>Returns once the server has agreed, and throws an IOException if it does not.</summary>
        public static void Perform(Stream stream, Uri address)
        {
            byte[] nonce = new byte[16];
            RandomNumberGenerator.Fill(nonce);
            string key = Convert.ToBase64String(nonce);
            string host = address.HostNameType == UriHostNameType.IPv6 ? address.Host : address.IdnHost;
            byte[] request = Encoding.ASCII.GetBytes(
                $"GET {address.PathAndQuery} HTTP/1.1\r\n"
                + $"Host: {(address.IsDefaultPort ? host : $"{host}:{address.Port}")}\r\n"
                + "Upgrade: websocket\r\n"
                + "Connection: Upgrade\r\n"
                + $"Sec-WebSocket-Key: {key}\r\n"
                + "Sec-WebSocket-Version: 13" + HeaderEnd);
            stream.Write(request, 0, request.Length);

            string[] lines = ReadHeader(stream).Split("\r\n");
            if (lines[0].Split(' ').ElementAtOrDefault(1) != "101")
            {
                throw new IOException($"the server refused the WebSocket: {lines[0]}");
            }

            if (FindField(lines, "Sec-WebSocket-Accept:") != ExpectedAccept(key))
            {
                throw new IOException("the server's answer has the wrong Sec-WebSocket-Accept");
            }
        }

        // This reads one byte at a time, so as to leave whatever follows the header in the stream.
        private static string ReadHeader(Stream stream)
        {
            var header = new StringBuilder();
            for (int matched = 0; matched < HeaderEnd.Length;)
            {
                int next = stream.ReadByte();
                if (next < 0 || header.Length == MaxHeaderBytes)
                {
                    throw new IOException("the server did not answer in HTTP: check the port, and whether it has TLS");
                }

                header.Append((char)next);
                matched = next == HeaderEnd[matched] ? matched + 1 : 0;
            }

            return header.ToString();
        }

        private static string? FindField(string[] lines, string prefix) =>
            Array.Find(lines, line => line.StartsWith(prefix, StringComparison.OrdinalIgnoreCase))
                ?.Substring(prefix.Length).Trim();

        private static string ExpectedAccept(string key)
        {
#pragma warning disable CA5350 // The RFC prescribes SHA-1, which protects nothing here.
            using var sha1 = new SHA1Managed();
#pragma warning restore CA5350
            return Convert.ToBase64String(sha1.ComputeHash(Encoding.ASCII.GetBytes(key + KeySuffix)));
        }
    }
}
