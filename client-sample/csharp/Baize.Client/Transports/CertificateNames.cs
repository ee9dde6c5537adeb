using System;
using System.Net;
using System.Security.Cryptography.X509Certificates;
using System.Text;

namespace Baize.Transports
{
    /// <summary>Matches a host against a certificate's alternative names, which .NET Standard cannot do.</summary>
    internal static class CertificateNames
    {
        private const string AlternativeNamesOid = "2.5.29.17";

        // The extension is a DER sequence of names, each with a tag for its kind: see section 4.2.1.6 of RFC 5280.
        private const byte SequenceTag = 0x30;
        private const byte DnsNameTag = 0x82;
        private const byte IpAddressTag = 0x87;

        /// <summary>Whether the certificate is for the host. As in browsers, its common name does not count.</summary>
        public static bool Include(X509Certificate2 certificate, string host)
        {
            ReadOnlySpan<byte> extension = certificate.Extensions[AlternativeNamesOid]?.RawData;
            if (!TryRead(ref extension, out byte tag, out ReadOnlySpan<byte> names) || tag != SequenceTag)
            {
                return false;
            }

            bool isAddress = IPAddress.TryParse(host, out IPAddress address);
            while (TryRead(ref names, out tag, out ReadOnlySpan<byte> name))
            {
                if (isAddress
                    ? tag == IpAddressTag && name.SequenceEqual(address.GetAddressBytes())
                    : tag == DnsNameTag && Matches(Encoding.ASCII.GetString(name), host.TrimEnd('.')))
                {
                    return true;
                }
            }

            return false;
        }

        // A wildcard stands for exactly one label, which must be the first.
        private static bool Matches(string pattern, string host)
        {
            int firstDot = host.IndexOf('.', StringComparison.Ordinal);
            return string.Equals(pattern, host, StringComparison.OrdinalIgnoreCase)
                || (firstDot > 0 && string.Equals(pattern, "*" + host[firstDot..], StringComparison.OrdinalIgnoreCase));
        }

        // Takes one DER value off the front of the input. Returns false at the end, or if the value is malformed.
        private static bool TryRead(ref ReadOnlySpan<byte> input, out byte tag, out ReadOnlySpan<byte> content)
        {
            tag = 0;
            content = default;
            if (input.Length < 2)
            {
                return false;
            }

            // A length below 128 is one byte. Otherwise that byte, less 128, counts the bytes that hold the length.
            (int start, int length) = input[1] switch
            {
                < 0x80 => (2, input[1]),
                0x81 when input.Length > 2 => (3, input[2]),
                0x82 when input.Length > 3 => (4, (input[2] << 8) | input[3]),
                _ => (0, int.MaxValue),
            };
            if (length > input.Length - start)
            {
                return false;
            }

            tag = input[0];
            content = input.Slice(start, length);
            input = input[(start + length)..];
            return true;
        }
    }
}
