using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace StandIn
{
    /// <summary>Calls a script's messages as Unity would, and lets a test see its sprites.</summary>
    public static class Engine
    {
        public static void Start(MonoBehaviour script) => Send(script, "Start");

        public static void Frame(MonoBehaviour script, float seconds)
        {
            Time.deltaTime = seconds;
            Send(script, "Update");
        }

        public static void Destroy(MonoBehaviour script) => Send(script, "OnDestroy");

        public static Sprite NewSprite(float width) =>
            new() { bounds = new Bounds { size = new Vector3(width, width, 0) } };

        /// <summary>The sprite renderers of a script's children, enabled or not.</summary>
        public static IEnumerable<SpriteRenderer> Renderers(MonoBehaviour script) =>
            script.transform.Children.SelectMany(child => child.gameObject.Components).OfType<SpriteRenderer>();

        private static void Send(MonoBehaviour script, string message) =>
            script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(script, null);
    }
}
