using System.Collections.Generic;
using UnityEngine;

namespace Baize.Samples
{
    /// <summary>Draws a table's chips as children of this object, whose transform places and scales them.</summary>
    public sealed class BaizeTable : MonoBehaviour
    {
        public string address = "127.0.0.1:7340";
        public string token = "";
        public string table = "baccarat";
        public Sprite chipSprite;
        public float flightSeconds = 0.4f;

        // The pool of sprites. The nth draws the nth chip from the bottom, and those that are left over are hidden.
        // A chip's own z would not do as a sorting order, which has only 16 bits.
        private readonly List<SpriteRenderer> _sprites = new();
        private readonly ChipAnimator _animator = new(handX: 450, handY: 700);
        private BaizeClient _client;
        private Watch _watch;

        /// <summary>Bets on a zone. A button can call it. The chip appears when the table's update comes.</summary>
        public async void Throw(string zone)
        {
            // A bet that arrives late is refused, and does not land in the next round.
            var inThisRound = new CommandOptions { Round = _watch.Mirror.Round.Number, IfOpen = true };
            Result result = await _client.ThrowAsync(table, zone, value: 25, options: inThisRound);
            if (result.Outcome != Outcome.Accepted)
            {
                Debug.LogWarning(result);
            }
        }

        private void Start()
        {
            _client = new BaizeClient(address, new ClientOptions { Token = token });
            _client.StateChanged += state =>
                Debug.Log(state == ConnectionState.Waiting ? _client.LastError.Message : $"Baize is {state}.");
            _watch = _client.Watch(table);
            _watch.Snapshot += () => _animator.Reset(_watch.Mirror.Chips);
            _watch.Updated += update => _animator.Apply(update, _watch.IsLive ? flightSeconds : 0);
            _watch.Ended += reason => Debug.Log($"The watch of {table} has ended: {reason.Message}");
        }

        private void Update()
        {
            _client.Poll();
            _animator.Advance(Time.deltaTime);

            IReadOnlyList<AnimatedChip> chips = _animator.Chips;
            while (_sprites.Count < chips.Count)
            {
                AddSprite();
            }
            for (int i = 0; i < _sprites.Count; i++)
            {
                _sprites[i].enabled = i < chips.Count;
                if (i < chips.Count)
                {
                    Draw(_sprites[i], chips[i]);
                }
            }
        }

        private void OnDestroy() => _client?.Dispose();

        private void AddSprite()
        {
            SpriteRenderer sprite = new GameObject("Chip").AddComponent<SpriteRenderer>();
            sprite.transform.SetParent(transform, false);
            sprite.sprite = chipSprite;
            sprite.sortingOrder = _sprites.Count;
            _sprites.Add(sprite);
        }

        private void Draw(SpriteRenderer sprite, AnimatedChip chip)
        {
            // In the sample layouts y grows downward, and in Unity upward.
            sprite.transform.localPosition = new Vector3((float)chip.X, (float)-chip.Y, 0);
            float scale = 2 * (float)chip.Radius / chipSprite.bounds.size.x;
            sprite.transform.localScale = new Vector3(scale, scale, 1);
            sprite.color = Color.HSVToRGB(chip.Value % 17 / 17f, 0.7f, 1);
        }
    }
}
