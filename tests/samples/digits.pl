# A right RWX that makes every open choice the other way from ours: no target starts with 0,
# hints follow the guess's order, a right 23rd guess loses, a tie goes above, a taken name has
# a prompt of its own, the file has another format and is saved on leaving, and the status is 7.
use strict;
use warnings;
use List::Util qw(shuffle);
$| = 1;

my @table;
if (open my $file, '<', 'high_scores.txt') {
    @table = map { chomp; [reverse split /\|/] } <$file>;
}
open my $text, '<', 'banner.txt' or die "banner.txt: $!";
my $banner = join '', <$text>;

sub ask {
    print @_;
    chomp(my $answer = <STDIN> // exit 1);
    return $answer;
}

sub enter {
    my ($score) = @_;
    my $prompt = 'Please enter a 3 character name: ';
    my $name   = ask($prompt);
    while (1) {
        if ($name !~ /^[a-z]{3}$/i) {
            $name = ask("Invalid name! Please enter a 3 letter name\n$prompt");
        }
        elsif (grep { $_->[0] eq uc $name } @table) { $name = ask('Taken. Another? ') }
        else                                        { last }
    }
    my $place = grep { $_->[1] > $score } @table;
    splice @table, $place, 0, [$name, $score];
    pop @table if @table > 5;
    print "____Top Scores____\n";
    printf "%s: %.2f points\n", uc $_->[0], $_->[1] for @table;
}

sub game {
    my $target = '0';
    $target = join '', (shuffle 0 .. 9)[0 .. 2] while $target =~ /^0/;
    my $tries = 0;
    while (1) {
        my $guess = ask('Please enter a guess: ');
        if ($guess !~ /^[0-9]{3}$/) { print "Invalid guess! Please enter 3 digits from 0-9\n"; next }
        if ($guess =~ /(.).*\1/)    { print "Invalid guess! The 3 digits must be unique\n";    next }
        last if ++$tries == 23;
        if ($guess eq $target) {
            my $score = sprintf '%.2f', 10000 * 0.9**($tries - 1);
            print "Congratulations!\n$target was the correct answer!\n";
            print $tries == 1
              ? "First time!\nThat is $score points.\n"
              : "You guessed the correct answer in $tries tries and scored $score points.\n";
            enter($score) if @table < 5 or $score >= $table[-1][1];
            return;
        }
        my @places = map { index $target, $_ } split //, $guess;
        my $hint   = join '', map { $places[$_] == $_ ? 'R' : $places[$_] >= 0 ? 'X' : '' } 0 .. 2;
        print "Your guess, $guess, was incorrect\nYour current hint is: ", $hint || 'W', "\n";
    }
    print "Sorry, the game is now over.\n";
    print "The correct answer was $target, but you didn't guess it in 23 attempts.\n";
}

my $again = 'y';
while ($again =~ /y/i) {
    print "$banner\n";
    game();
    do { $again = ask('Would you like to play again (Y/N)? ') } until $again =~ /^[yn]$/i;
}
print "-----Thank you for playing!-----\n";
open my $file, '>', 'high_scores.txt' or die "high_scores.txt: $!";
print $file "$_->[1]|$_->[0]\n" for @table;
close $file;
exit 7;
