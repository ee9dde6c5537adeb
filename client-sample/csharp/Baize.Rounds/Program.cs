using System;
using System.Threading;
using System.Threading.Tasks;

namespace Baize.Rounds
{
    /// <summary>Plays rounds in a game loop until its standard input ends. The tests crash servers under it.</summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            if (arguments.Length != 2)
            {
                Console.Error.WriteLine("Usage: Baize.Rounds ADDRESS[,ADDRESS...] TABLE");
                return 2;
            }

            using var client = new BaizeClient(arguments[0]);
            Task input = Task.Run(Console.In.ReadToEnd);
            Task game = new Dealer(client, arguments[1]).PlayAsync(shouldStop: () => input.IsCompleted);
            while (!game.IsCompleted)
            {
                client.Poll();
                Thread.Sleep(5);
            }
            if (game.IsFaulted)
            {
                Console.Error.WriteLine(game.Exception.InnerException);
                return 1;
            }
            return 0;
        }
    }
}
