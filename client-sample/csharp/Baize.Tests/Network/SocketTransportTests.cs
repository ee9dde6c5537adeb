using System.Net.Sockets;
using System.Net.WebSockets;
using System.Security.Cryptography;
using System.Text;

namespace Baize.Tests.Network;

/// <summary>The transport alone, against a peer that does what a proxy may do and baize-server does not.</summary>
public sealed class SocketTransportTests : IDisposable
{
    private readonly FakeServer _server = new();
    private readonly byte[] _buffer = new byte[5000];

    public void Dispose() => _server.Dispose();

    [Fact]
    public void Reading_stops_at_a_bound_and_goes_on_with_nothing_lost()
    {
        using IConnection connection = Connect("tcp");
        using NetworkStream peer = _server.Accept();
        byte[] sent = RandomBytes(64 << 20);

        // The peer writes until the connection has taken nothing for a second.
        peer.Socket.Blocking = false;
        int written = 0;
        while (written < sent.Length && peer.Socket.Poll(TimeSpan.FromSeconds(1), SelectMode.SelectWrite))
        {
            written += peer.Socket.Send(sent.AsSpan(written), SocketFlags.None, out _);
        }

        Assert.True(written < sent.Length, "the connection took everything");
        peer.Close();
        Assert.True(sent.AsSpan(0, written).SequenceEqual(ReceiveUntilClosed(connection)));
    }

    [Theory]
    [InlineData("tcp")]
    [InlineData("tls")]
    [InlineData("ws")]
    public void Dispose_closes_the_socket_even_in_the_middle_of_a_handshake(string scheme)
    {
        IConnection connection = Connect(scheme);
        using NetworkStream peer = _server.Accept();

        connection.Dispose();

        // The end may come as a reset. A socket that stays open makes the read time out.
        var error = Record.Exception(() => peer.CopyTo(Stream.Null))?.InnerException as SocketException;
        Assert.NotEqual(SocketError.TimedOut, error?.SocketErrorCode);
        Assert.True(SpinWait.SpinUntil(() => connection.CloseReason != null, Programs.Patience));
    }

    [Fact]
    public async Task Messages_of_every_length_pass_to_and_from_the_frameworks_WebSocket()
    {
        using IConnection connection = Connect("ws");
        using WebSocket peer = WebSocket.CreateFromStream(AcceptWebSocket(), new() { IsServer = true });
        using var patience = new CancellationTokenSource(Programs.Patience);
        var sent = new List<byte>();
        foreach (int length in new[] { 1, 125, 126, 127, 16_376, 16_377, 65_535, 65_536 })
        {
            byte[] bytes = RandomBytes(length);
            byte[] echo = new byte[length];
            connection.Send(bytes);
            for (int count = 0; count < length;)
            {
                count += (await peer.ReceiveAsync(echo.AsMemory(count), patience.Token)).Count;
            }

            await peer.SendAsync(echo, WebSocketMessageType.Binary, endOfMessage: length % 2 == 0, patience.Token);
            sent.AddRange(bytes);
        }

        await peer.CloseAsync(WebSocketCloseStatus.NormalClosure, "done", patience.Token);
        Assert.Equal(sent, ReceiveUntilClosed(connection));
    }

    [Fact]
    public void A_ping_inside_a_message_is_answered_and_empty_frames_are_skipped()
    {
        using IConnection connection = Connect("ws");
        using NetworkStream peer = AcceptWebSocket();

        peer.Write(Convert.FromHexString("8200" + "020101" + "89020708" + "8A00" + "800102"));

        byte[] pong = new byte[8];
        peer.ReadExactly(pong);
        Assert.Equal([0x8A, 0x82, 7, 8], new[] { pong[0], pong[1], pong[6] ^ pong[2], pong[7] ^ pong[3] });
        peer.Close();
        Assert.Equal([1, 2], ReceiveUntilClosed(connection));
    }

    [Theory]
    [InlineData("810141", "not binary")]
    [InlineData("C20141", "not binary")]
    [InlineData("82810000000041", "masked")]
    [InlineData("897E0100", "too long")]
    [InlineData("827E01", "ended inside")]
    public void A_bad_frame_closes_the_connection_with_its_reason(string frame, string reason)
    {
        using IConnection connection = Connect("ws");
        using (NetworkStream peer = AcceptWebSocket())
        {
            peer.Write(Convert.FromHexString(frame));
        }

        Assert.Empty(ReceiveUntilClosed(connection));
        Assert.Contains(reason, connection.CloseReason);
    }

    [Fact]
    public void An_answer_for_another_key_does_not_open_a_WebSocket()
    {
        using IConnection connection = Connect("ws");
        using NetworkStream peer = AcceptWebSocket(suffix: "wrong");

        Assert.Empty(ReceiveUntilClosed(connection));
        Assert.False(connection.HasOpened);
        Assert.Contains("Sec-WebSocket-Accept", connection.CloseReason);
    }

    private static byte[] RandomBytes(int count)
    {
        byte[] bytes = new byte[count];
        new Random(count).NextBytes(bytes);
        return bytes;
    }

    private IConnection Connect(string scheme) =>
        new SocketTransport().Connect(new Uri($"{scheme}://{_server.Address}"));

    private NetworkStream AcceptWebSocket(string suffix = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")
    {
        NetworkStream peer = _server.Accept();
        using var reader = new StreamReader(peer, leaveOpen: true);
        string key = null;
        for (string line = reader.ReadLine(); line != ""; line = reader.ReadLine())
        {
            key = line.Split(": ") is ["Sec-WebSocket-Key", string value] ? value : key;
        }

        byte[] hash = CryptographicOperations.HashData(HashAlgorithmName.SHA1, Encoding.ASCII.GetBytes(key + suffix));
        peer.Write(Encoding.ASCII.GetBytes(
            $"HTTP/1.1 101 Switching Protocols\r\nsec-websocket-accept: {Convert.ToBase64String(hash)}\r\n\r\n"));
        return peer;
    }

    private byte[] ReceiveUntilClosed(IConnection connection)
    {
        var received = new MemoryStream();
        Assert.True(SpinWait.SpinUntil(
            () =>
            {
                bool isClosed = connection.CloseReason != null;
                for (int count; (count = connection.Receive(_buffer)) > 0;)
                {
                    received.Write(_buffer, 0, count);
                }

                return isClosed;
            },
            Programs.Patience));
        return received.ToArray();
    }
}
