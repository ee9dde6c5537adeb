using Baize.V1;
using Google.Protobuf;

namespace Baize
{
    /// <summary>What any command may carry: conditions that must hold, a key of your own, and a note.</summary>
    public sealed class CommandOptions
    {
        /// <summary>The command is refused in any other life of the table. 0 means any.</summary>
        public ulong Epoch { get; set; }

        /// <summary>The command is refused in any other round. 0 means any.</summary>
        public ulong Round { get; set; }

        /// <summary>The command is refused once betting has ended. Give a bet this and its round.</summary>
        public bool IfOpen { get; set; }

        /// <summary>The command is refused unless every chip that it moves or removes is exposed.</summary>
        public bool IfExposed { get; set; }

        /// <summary>
        /// A name for this one command, such as the bet's id in your database. With it, you can send the command again
        /// after <see cref="Outcome.Unknown"/>, or from another process, and it is still applied only once.
        /// </summary>
        public string? Key { get; set; }

        /// <summary>
        /// With <see cref="Key"/>: when the command was first sent, in milliseconds since 1970 on the server's clock.
        /// Without this, a repeat is safe only for as long as the server remembers keys.
        /// </summary>
        public ulong FirstSent { get; set; }

        /// <summary>Up to 1 KiB that watchers get in the command's update. Only a dealer may send a note.</summary>
        public ByteString? Note { get; set; }

        /// <summary>For a command that changes chips: has the reply list the stakes that it altered.</summary>
        public bool ReportStakes { get; set; }

        internal void ApplyTo(Request request)
        {
            if (Epoch != 0 || Round != 0 || IfOpen || IfExposed)
            {
                request.Conditions = new() { Epoch = Epoch, Round = Round, Open = IfOpen, Exposed = IfExposed };
            }

            if (Key != null)
            {
                request.Key = new CommandKey { Name = Key, FirstSent = FirstSent };
            }

            request.Note = Note ?? ByteString.Empty;
            if (ReportStakes && request.Change != null)
            {
                request.Change.ReportStakes = true;
            }
        }
    }
}
