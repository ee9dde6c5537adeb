using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Baize.Samples;
using StandIn;
using UnityEngine;

// Plays a scene that has the first script of docs/unity.md and the sample, until its standard input ends. It prints
// the places of the sprites whenever they change.
internal static class Scene
{
    private static void Main(string[] arguments)
    {
        FirstBet firstBet = new GameObject("First bet").AddComponent<FirstBet>();
        firstBet.address = arguments[0];
        BaizeTable table = new GameObject("Table").AddComponent<BaizeTable>();
        table.address = arguments[0];
        table.chipSprite = Engine.NewSprite(width: 1);

        Engine.Start(firstBet);
        Engine.Start(table);
        string shown = "";
        Task input = Task.Run(Console.In.ReadToEnd);
        while (!input.IsCompleted)
        {
            Engine.Frame(firstBet, seconds: 0.1f);
            Engine.Frame(table, seconds: 0.1f);
            string places = string.Join(", ", Engine.Renderers(table)
                .Where(sprite => sprite.enabled)
                .OrderBy(sprite => sprite.sortingOrder)
                .Select(sprite => $"[{sprite.transform.localPosition.x}, {sprite.transform.localPosition.y}]"));
            if (places != shown)
            {
                Console.WriteLine($"Sprites: [{places}]");
                shown = places;
            }
            Thread.Sleep(5);
        }
        Engine.Destroy(firstBet);
        Engine.Destroy(table);
    }
}
