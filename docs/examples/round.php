<?php
// Plays one round on a new table, with PHP's own HTTP client and no library. The back end bets for
// its players, as the dealer.
//
// Usage: php round.php http://127.0.0.1:7341 SECRET_FILE TABLE

[, $server, $secretFile, $table] = $argv;

function base64url(string $bytes): string
{
    return rtrim(strtr(base64_encode($bytes), '+/', '-_'), '=');
}

function signToken(array $claims, string $secret): string
{
    $text = base64url('{"alg":"HS256","typ":"JWT"}') . '.' . base64url(json_encode($claims));
    return $text . '.' . base64url(hash_hmac('sha256', $text, $secret, true));
}

// Gives the reply to a request, which may be a refusal. It tries again for as long as that may
// help, so a command must have a key.
function send(array $request): array
{
    global $server, $table, $token;
    $url = "$server/v1/request";
    $context = stream_context_create(['http' => [
        'method' => 'POST',
        'header' => ['Content-Type: application/json', "Authorization: Bearer $token"],
        'content' => json_encode(['table' => $table] + $request),
        // Without this, PHP throws the body of a refusal away.
        'ignore_errors' => true,
    ]]);
    for ($try = 0; $try < 50; $try++) {
        $response = @fopen($url, 'r', false, $context);
        $reply = $response ? json_decode(stream_get_contents($response), true) : null;
        if ($reply !== null && !($reply['refusal']['retryable'] ?? false)) {
            return $reply;
        }
        // A 421 says where the table is. After anything else, start at the first address again.
        $fields = $response ? stream_get_meta_data($response)['wrapper_data'] : [];
        $location = current(preg_grep('/^Location: /i', $fields));
        $url = $location ? substr($location, strlen('Location: ')) : "$server/v1/request";
        usleep(200_000);
    }
    throw new RuntimeException('the request is in doubt; send it again later with the same key');
}

function mustSend(array $request): array
{
    $reply = send($request);
    return isset($reply['refusal']) ? throw new RuntimeException($reply['refusal']['message']) : $reply;
}

// A key's time must be on the server's clock. A real back end stores the key with the bet.
function keyed(string $name, array $command): array
{
    $now = mustSend(['ping' => (object) []])['pong']['time'];
    return ['key' => ['name' => $name, 'first_sent' => $now]] + $command;
}

$token = signToken(['role' => 'dealer', 'sub' => 'house', 'tables' => [$table], 'exp' => time() + 600],
                   trim(file_get_contents($secretFile)));

$zone = fn ($name, $x) => ['name' => $name, 'shape' => ['circle' => ['x' => $x, 'radius' => 9]]];
$epoch = mustSend(keyed('create', ['create_table' => [
    'zones' => [$zone('dragon', -10), $zone('tiger', 10)],
    'settings' => ['record_days' => 30],
]]))['epoch'];
$round = mustSend(keyed("open-$epoch", ['open_round' => ['clear' => true]]))['round'];
$thisRound = ['epoch' => $epoch, 'round' => $round];

$bet = function (string $id, string $owner, string $zone, int $cents) use ($thisRound) {
    $reply = send(keyed($id, [
        'conditions' => $thisRound + ['open' => true],
        'change' => ['drops' => [['zone' => $zone, 'radius' => 1, 'value' => $cents, 'owner' => $owner]]],
    ]));
    $refusal = $reply['refusal'] ?? null;
    echo $id, ': ', $refusal ? "{$refusal['code']}, {$refusal['settles']}" : 'accepted', "\n";
};
$bet('bet-1', 'ann', 'dragon', 500);
$bet('bet-2', 'bob', 'tiger', 200);
$bet('bet-3', 'ann', 'tiger', 100);
// An empty PHP array would be written as a list, so an empty message must be an object.
mustSend(keyed("seal-$epoch-$round", ['conditions' => $thisRound, 'seal' => (object) []]));
$bet('bet-4', 'bob', 'dragon', 900);
// Announcing the same result again changes nothing, so this command needs no key.
mustSend(['conditions' => $thisRound, 'announce' => ['result' => 'dragon']]);

// The winners are paid from the record. The pages are small here only to show how paging goes.
$payouts = [];
$page = '';
do {
    $bets = mustSend(['list_bets' => $thisRound + ['page' => $page, 'page_size' => 2]])['bets'];
    foreach ($bets['bets'] as $row) {
        $winnings = $row['zone'] === $bets['round']['result'] ? 2 * (int) $row['value'] : 0;
        $payouts[$row['owner']] = ($payouts[$row['owner']] ?? 0) + $winnings;
    }
    $page = $bets['next_page'];
} while ($page !== '');
foreach ($payouts as $owner => $cents) {
    echo "$owner is paid $cents\n";
}
