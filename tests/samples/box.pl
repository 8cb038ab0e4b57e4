# A right Shut the Box that makes every open choice the other way from ours:
# a shut or unknown lever loses at once, a word counts as 0, and a new game follows each.
use strict;
use warnings;
no warnings 'numeric';
$| = 1;

sub ask {
    print @_;
    my $answer = <STDIN> // exit 3;
    return int $answer;
}

sub game {
    my %open = map { $_ => 1 } 1 .. 9;
    while (1) {
        print map({ $open{$_} ? $_ : '-' } 1 .. 9), "\n";
        return 'You win!' unless %open;
        my $roll = 1 + int rand 6;
        $roll += 1 + int rand 6 if grep { $open{$_} } 7 .. 9;
        print "You rolled: $roll\n";
        my $count = ask('How many levers to flip: ');
        return 'Game Over' if $count < 0 or $count > 9;
        my %picked;
        for (1 .. $count) {
            my $lever = ask('Which lever to flip: ');
            return 'Game Over' unless $open{$lever};
            $picked{$lever}++;
            $roll -= $lever;
        }
        return 'Game Over' if $roll or keys %picked != $count;
        delete @open{ keys %picked };
    }
}

print game(), "\n" while 1;
