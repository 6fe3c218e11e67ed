// Grammars of the input formats, for mutate.apl. Most sentences are well typed.
strict;

// `"a ‖ b"` is the templates `["a", "b"]`.
grammar := proc(rows)(map::map_values(rows, proc(row)(list::map(string::split(row, "‖"), string::trim))));

export SMV := grammar({
  "$file": "$main $part $cell ‖ $main $part $part $cell ‖ $main $part $cell $inner
    ‖ $main ASSIGN $assign ; SPEC $ctl $cell",
  "$cell": "MODULE cell ( x ) VAR v : boolean ;",
  "$main": "MODULE main VAR b : boolean ; c : boolean ; n : 0..3 ; e : { p , q , 1 } ; w : word [ 2 ] ;
    s : signed word [ 2 ] ; a : array 0..1 of boolean ; m : cell ( b ) ; IVAR i : boolean ; FROZENVAR f : -1..1 ;",
  "$inner": "DEFINE z := x ; ‖ ASSIGN next ( v ) := x ; ‖ ASSIGN next ( x ) := v ; ‖ SPEC AG v ‖ VAR k : cell ( v ) ;
    ‖ DEFINE x.y := v ; ‖ FAIRNESS running ‖ ISA cell ‖ VAR k : $type ; ‖ DEFINE z := x [ 0 ] ; ‖ INVAR x.v",
  "$part": "SPEC $ctl ‖ LTLSPEC $ltl ‖ INVARSPEC $b ‖ INIT $b ‖ INVAR $b ‖ TRANS $b ‖ TRANS next ( $b ) -> i
    ‖ JUSTICE $b ‖ COMPASSION ( $b , $b ) ‖ ASSIGN $assign ; ‖ ASSIGN $assign ; $assign ; SPEC $ctl ‖ VAR $new : $type ;
    ‖ DEFINE $new := $any ; ‖ DEFINE d := $any ; ‖ IVAR $new : $type ; ‖ CONSTANTS $new , r ; ‖ ISA cell
    ‖ COMPUTE MIN [ $ctl , $ctl ] ‖ COMPUTE MAX [ $b , $b ] ‖ PSLSPEC always ( $b ) ‖ SPEC NAME $new := $ctl
    ‖ INVARSPEC v IN $new ‖ VAR u : $type ; ASSIGN u := $any ; ‖ DEFINE d := [ $any , $any ] ; INIT d [ $n ] = $any",
  "$new": "u ‖ d ‖ m ‖ m.u ‖ a [ 2 ] ‖ u [ -1 ] ‖ self ‖ self.u ‖ u.1 ‖ p ‖ running ‖ \"u u\" ‖ m.x.u",
  "$type": "boolean ‖ $n .. $n ‖ 0 .. $k ‖ { p } ‖ { 0 , 1 } ‖ word [ $k ] ‖ array 0 .. $k of $type ‖ cell ( $any )
    ‖ process cell ( $any ) ‖ cell ( self ) ‖ cell ( m ) ‖ cell ( u ) ‖ cell ( u.x ) ‖ main",
  "$assign": "next ( b ) := $b ‖ init ( b ) := $b ‖ c := $b ‖ next ( n ) := $set ‖ init ( n ) := $set ‖ next ( w ) := $w
    ‖ next ( e ) := $e ‖ next ( a ) := $a ‖ init ( a [ $n ] ) := $b ‖ next ( m.v ) := { $b , $b } ‖ s := $s
    ‖ next ( $any ) := $any ‖ next ( b ) := case $b : $b ; TRUE : $b ; esac ‖ next ( c ) := next ( $b )",
  "$any": "b ‖ $b ‖ $n ‖ $w ‖ $s ‖ $e ‖ $a ‖ $set ‖ $new ‖ $ctl ‖ $ltl ‖ ( $b ? $any : $any ) ‖ next ( $any )",
  "$b": "b ‖ c ‖ TRUE ‖ FALSE ‖ m.v ‖ a [ $n ] ‖ ! $b ‖ ( $b $join $b ) ‖ ( $n $order $n ) ‖ ( $w $order $w )
    ‖ ( $s $order $s ) ‖ ( $e = $e ) ‖ ( $set in $set ) ‖ ( $e in $e ) ‖ bool ( $n ) ‖ case $b : $b ; $b : $b ; esac
    ‖ ( $b ? $b : $b ) ‖ ( $b in { $b , $b } ) ‖ ( $e = $n ) ‖ $k",
  "$join": "& ‖ | ‖ -> ‖ <-> ‖ xor ‖ xnor ‖ = ‖ !=",
  "$order": "= ‖ != ‖ < ‖ <= ‖ > ‖ >=",
  "$sum": "+ ‖ - ‖ * ‖ / ‖ mod",
  "$k": "1 ‖ 0 ‖ 2 ‖ 3 ‖ -1 ‖ 40",
  "$n": "n ‖ f ‖ $k ‖ $k ‖ ( $n $sum $n ) ‖ - $n ‖ abs ( $n ) ‖ min ( $n , $n ) ‖ toint ( $w ) ‖ toint ( $b )
    ‖ count ( $b , $b ) ‖ sizeof ( $w ) ‖ ( $b ? $n : $n ) ‖ toint ( $s ) ‖ case $b : $n ; esac",
  "$set": "n ‖ $n ‖ { $n , $n } ‖ $k .. $k ‖ ( $set union $set ) ‖ case $b : $set ; TRUE : $set ; esac",
  "$e": "e ‖ p ‖ q ‖ 1 ‖ { $e , $e } ‖ ( $b ? $e : $n ) ‖ ( $b ? $e : $e )",
  "$w": "w ‖ 0ud2_1 ‖ 0b_10 ‖ ( $w $sum $w ) ‖ ( $w $join $w ) ‖ ! $w ‖ ( $w << $n ) ‖ ( $w >> $w ) ‖ unsigned ( $s )
    ‖ ( word1 ( $b ) :: $w [ $k : 0 ] ) ‖ resize ( extend ( $w , $k ) , 2 ) ‖ uwconst ( $n , 2 ) ‖ ( $b ? $w : $w )",
  "$s": "s ‖ -0sd2_1 ‖ ( $s $sum $s ) ‖ signed ( $w ) ‖ ( $s >> $n ) ‖ resize ( resize ( $s , $k ) , 2 )
    ‖ max ( $s , $s ) ‖ swconst ( $k , 2 )",
  "$a": "a ‖ ( $b ? $a : $a ) ‖ next ( a ) ‖ d",
  "$ctl": "b ‖ $b ‖ AG $ctl ‖ EF $ctl ‖ AF $ctl ‖ EG $ctl ‖ AX $ctl ‖ EX $ctl ‖ ! $ctl ‖ ( $ctl $join $ctl )
    ‖ E [ $ctl U $ctl ] ‖ A [ $ctl U $ctl ] ‖ A [ $ctl BU $k .. $k $ctl ] ‖ EBF $k .. $k $ctl ‖ ABG 0 .. $k $ctl",
  "$ltl": "b ‖ $b ‖ i ‖ next ( $b ) ‖ G $ltl ‖ F $ltl ‖ X $ltl ‖ Y $ltl ‖ H $ltl ‖ ! $ltl ‖ ( $ltl $join $ltl )
    ‖ ( $ltl U $ltl ) ‖ ( $ltl S $ltl ) ‖ ( $ltl V $ltl ) ‖ G [ 0 , $k ] $ltl ‖ ( $ltl U [ $k , $k ] $ltl )
    ‖ X [ 0 , 1 ] $ltl",
});

/// Declarations that the charts and traces below are about.
export SYSTEM := "const N = 2; type Id = 0..N - 1; agent a(Id) { s: {idle, busy} = idle; } agent hub;
  attribute b: bool; attribute n: 0..2 = 0; attribute f(Id): bool = false; attribute q: list(Id, 2) = [];
  attribute t: (bool, Id) = (true, 0);
  protocol ask(i: Id) by a(i) { pre a(i).s = idle; process a(i) -> hub: ask(i); post a(i).s := busy, q := q ++ [i]; }
  protocol tick by hub { process hub: tick + hub: tock(n, b); post n := n + 1; }";

EXPRESSIONS := {
  "$any": "b ‖ $b ‖ $n ‖ $q ‖ $t ‖ $e ‖ ( $any , $any ) ‖ [ $any ] ‖ ( if $b then $any else $any ) ‖ head ( $any )
    ‖ $new ‖ ( $any , ) ‖ $n / $n ‖ 0.5 ‖ $new ( $any ) ‖ $type",
  "$b": "b ‖ true ‖ false ‖ f ( $n ) ‖ ~ $b ‖ ( $b $join $b ) ‖ ( $n $order $n ) ‖ ( $q = $q ) ‖ ( $t != $t )
    ‖ ( $e = $e ) ‖ forall ( i : Id ) ( $b | f ( i ) ) ‖ exists ( j : $type ) ( j = $any ) ‖ ( $any = $any )
    ‖ ( $n / $n < $n )",
  "$join": "& ‖ | ‖ -> ‖ <-> ‖ =",
  "$order": "= ‖ != ‖ < ‖ <= ‖ > ‖ >=",
  "$sum": "+ ‖ - ‖ * ‖ div ‖ % ‖ ^",
  "$k": "1 ‖ 0 ‖ 2 ‖ N ‖ -1 ‖ 3",
  "$n": "n ‖ $k ‖ $k ‖ ( $n $sum $n ) ‖ - $n ‖ length ( $q ) ‖ head ( $q ) ‖ ( if $b then $n else $n )",
  "$q": "q ‖ [ ] ‖ [ $n ] ‖ ( $q ++ $q ) ‖ tail ( $q ) ‖ ( if $b then $q else $q )",
  "$t": "t ‖ ( $b , $n ) ‖ ( if $b then $t else $t )",
  "$e": "idle ‖ busy ‖ a ( $n ) . s",
  "$new": "u ‖ u ‖ v ‖ head ‖ old ‖ list ‖ int ‖ true ‖ idle ‖ hub ‖ enumeration ‖ message ‖ Table ‖ Variable ‖ Read
    ‖ some",
  "$type": "bool ‖ Id ‖ $k .. $k ‖ { idle , $new } ‖ ( $type , $type ) ‖ list ( $type , 1 ) ‖ list ( $type , 0 ) ‖ u",
  "$agent": "hub ‖ a ( 0 ) ‖ a ( 1 ) ‖ a ( $n )",
  "$process": "hub : tick ‖ $agent : $new ‖ $agent -> $agent : ask ( $n ) ‖ $process , $process
    ‖ ( $process + $process ) ‖ ( ) ‖ hub : tock ( $any , $any ) ‖ a ( 0 ) -> hub : ask ( 0 )",
};

export PROTOCOLS := grammar(map::merge(EXPRESSIONS, {
  "$file": "$system $part ‖ $system $part ‖ $system $part $part",
  "$system": SYSTEM,
  "$part": "safety u : $b ; ‖ goal v : $b ; ‖ init $b ; ‖ final $b ; ‖ const $new = $any ; ‖ type $new = $type ;
    ‖ attribute $new : $type ; ‖ attribute u : $type = $any ; ‖ attribute u ( $type ) : $type ; init u ( $any ) = $any ;
    ‖ define $new ( x ) = $any ; ‖ define u ( x ) = x $sum x ; goal g : u ( $any ) = $n ;
    ‖ define v ( x , y ) = ( x , head ( y ) ) ; goal g : v ( $any , $any ) = $t ;
    ‖ agent $new ( $type ) { $new : $type ; } ‖ protocol $new { pre $b ; process $process ; post $post ; }
    ‖ protocol p { post $post , $post ; } ‖ protocol $new ( x : $type ) by $agent { pre x = $any ; post $post ; }",
  "$post": "b := $b ‖ n := $n ‖ q := $q ‖ t := $t ‖ f ( $n ) := $b ‖ a ( $n ) . s := $e ‖ $b ‖ n > old ( $n )
    ‖ $any := $any ‖ q = old ( $q ) ‖ old ( old ( $b ) )",
}));

export PROCESS := grammar(map::put(EXPRESSIONS, "$file", "$process , $process ‖ $process ;"));

export MSCGEN := grammar(map::merge(EXPRESSIONS, {
  "$file": "msc { hub , x [ label = \"a(0)\" ] ; $row $row $row }
    ‖ msc { width = 5 ; hub [ label = \" $agent \" ] , x ; $row }",
  "$row": "hub box hub [ label = tick ] ; ‖ x -> hub [ label = \" ask ( $n ) \" ] ; ‖ hub <= x [ label = \" $any \" ] ;
    ‖ --- [ label = alt ] ; $row --- [ label = or ] ; $row --- [ label = end ] ;
    ‖ --- [ label = alt ] ; --- [ label = end ] ; ‖ ... ; ‖ x note hub ; ‖ x -> * [ label = m ] ; ‖ $row $row",
}));

export TRACE := grammar({
  "$file": "{ \"trace\" : [ $step , $step ] } ‖ { \"name\" : $value , \"initial\" : $state , \"trace\" : [ $step ] }
    ‖ { \"results\" : [ $file , $file ] } ‖ { \"trace\" : $value }",
  "$step": "{ \"protocol\" : \"tick\" } ‖ { \"protocol\" : \"ask\" , \"arguments\" : { \"i\" : $value } }
    ‖ { \"protocol\" : \"tick\" , \"changes\" : $state } ‖ { \"protocol\" : \"ask\" , \"failure\" : $value }
    ‖ { \"protocol\" : \"ask\" , \"changes\" : $state , \"events\" : $value }",
  "$state": "{ \"n\" : 1 } ‖ { } ‖ { $place : $value } ‖ { \"b\" : true , $place : $value }",
  "$place": "\"n\" ‖ \"b\" ‖ \"q\" ‖ \"t\" ‖ \"f(0)\" ‖ \"f(9)\" ‖ \"f(n)\" ‖ \"f(_)\" ‖ \"a(1).s\" ‖ \"N\" ‖ \"\"
    ‖ \"n,b\"",
  "$value": "0 ‖ 1 ‖ -1 ‖ 0.5 ‖ 1e9 ‖ true ‖ null ‖ \"busy\" ‖ \"1/0\" ‖ [ ] ‖ [ $value ] ‖ [ $value , $value ]
    ‖ $state",
});

export ARI := grammar({
  "$file": "( format TRS ) ( fun f 2 ) ( fun |g| 1 ) ( fun c 0 ) $rule $rule ‖ ; c\n( format TRS ) ( fun $term 0 )",
  "$rule": "( rule ( g $term ) $term ) ‖ ( rule $term $term ) ‖ ( rule $term c :cost 1 ) ‖ $rule $rule",
  "$term": "x ‖ y ‖ c ‖ |x| ‖ || ‖ ( f $term $term ) ‖ ( g $term ) ‖ ( c )",
});

export TPDB := grammar({
  "$file": "( VAR x y ) ( RULES $rule $rule ) $more ‖ $more ( VAR x ) ( RULES $rule )",
  "$more": "( COMMENT $term \" ) \" ) ‖ ( STRATEGY INNERMOST ) ‖ ( SIG ( f 2 ) ( g 1 ) ( c 0 ) ) ‖ ( FROM ( )
    ‖ ( VAR c )",
  "$rule": "g ( $term ) -> $term ‖ $term -> $term ‖ $term -> c | c == c ‖ $rule $rule",
  "$term": "x ‖ y ‖ c ‖ c ( ) ‖ f ( $term , $term ) ‖ g ( $term ) ‖ a-b ‖ - ( $term ) ‖ =",
});
